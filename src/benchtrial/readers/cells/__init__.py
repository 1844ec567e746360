"""What a column's cells mean: numbers, levels, dates or missing values."""
