"""Each way of splitting has a file here, and an entry in `resampling/registry.py`."""
