"""Comparisons, their verdicts, and how well those stand."""
