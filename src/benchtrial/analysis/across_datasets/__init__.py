"""Many datasets show these things beyond the verdict."""
