"""This package decides what each row and column of a table of scores is."""
