"""The sections about many datasets."""
