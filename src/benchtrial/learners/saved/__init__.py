"""Fitted models are written to model files, and those serve as models and as learners."""
