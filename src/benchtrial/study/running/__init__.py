"""Run a study's jobs into its store."""
