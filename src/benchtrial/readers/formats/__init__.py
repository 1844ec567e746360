"""A file's bytes become a grid of cells. A new format is one file, and one entry in `readers/sources.py`."""
