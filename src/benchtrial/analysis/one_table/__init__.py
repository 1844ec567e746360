"""One table's predictions show these things beyond the verdict."""
