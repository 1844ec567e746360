"""A model file holds a fitted model as plain JSON, so that it can be read anywhere and can run no code."""
