"""These are the ways of splitting a dataset. A new one is a class in ways/, and an entry in registry.py."""
