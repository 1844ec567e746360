"""A protocol is the validated description of a study. Some are built in."""
