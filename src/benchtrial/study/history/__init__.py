"""What a directory's earlier runs and registrations mean for the present one."""
