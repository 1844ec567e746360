"""The sections about one table."""
