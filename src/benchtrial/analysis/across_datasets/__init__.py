"""What many datasets show beyond the verdict."""
