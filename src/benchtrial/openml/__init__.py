"""The OpenML client."""
