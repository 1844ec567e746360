"""These tests and curves take the rows of one dataset as their observations."""
