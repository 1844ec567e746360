"""These tests and ratings take datasets as their observations."""
