"""Read a store into tables and facts."""
