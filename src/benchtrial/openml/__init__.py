"""This package is the OpenML client."""
