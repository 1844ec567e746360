"""Importance and partial dependence."""
