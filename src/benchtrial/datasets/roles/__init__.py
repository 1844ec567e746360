"""The columns that are neither features nor the target, and the test rows that they set apart."""
