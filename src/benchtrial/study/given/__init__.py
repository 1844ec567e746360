"""A study of scores that were computed elsewhere."""
