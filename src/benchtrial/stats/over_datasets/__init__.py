"""Tests and ratings whose observations are datasets."""
