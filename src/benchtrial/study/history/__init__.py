"""A directory's earlier runs and registrations bear on the present one."""
