"""What each row and column of a table of scores is."""
