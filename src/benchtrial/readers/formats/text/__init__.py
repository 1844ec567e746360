"""This package reads the formats that are text."""
