"""These sections are about many datasets."""
