"""From a study to the jobs in its store."""
