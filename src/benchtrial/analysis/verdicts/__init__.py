"""This package makes the verdicts, and asks how well they stand."""
