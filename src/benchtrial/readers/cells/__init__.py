"""This package decides what a column's cells mean: numbers, levels, dates or missing values."""
