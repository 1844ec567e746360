"""These sections are about one table."""
