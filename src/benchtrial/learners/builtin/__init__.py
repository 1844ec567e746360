"""The models that come with benchtrial."""
