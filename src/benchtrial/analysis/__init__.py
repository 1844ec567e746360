"""Analyses turn scores into tables and cautions. A new one is a module, and an entry in `registry`."""
