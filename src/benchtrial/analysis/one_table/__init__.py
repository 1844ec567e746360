"""What one table's predictions show beyond the verdict."""
