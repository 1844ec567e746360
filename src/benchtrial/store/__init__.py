"""The store is one SQLite file, with its migrations and its lock. Only the coordinator writes to it."""
