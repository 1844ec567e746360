"""The ways of splitting. A new one is one file, and one entry in `resampling/registry.py`."""
