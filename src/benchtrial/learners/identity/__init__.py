"""What tells one version of a learner from another."""
