"""Leaks, ids and duplicates, found from a table's values."""
