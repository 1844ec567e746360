"""A study is planned from a protocol, run into a store, and read back as tables."""
