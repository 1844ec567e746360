"""Tests and curves whose observations are the rows of one dataset."""
