"""A file's bytes to a grid of cells. A new format is one file, and one entry in `readers/sources.py`."""
