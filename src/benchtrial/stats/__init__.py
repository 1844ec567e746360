"""Statistics take arrays and give arrays. Import the module that you need, since some are slow to load."""
