"""Each kind of panel holds plain values, and knows nothing of a study."""
