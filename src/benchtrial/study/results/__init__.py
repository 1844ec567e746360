"""From a store to tables."""
