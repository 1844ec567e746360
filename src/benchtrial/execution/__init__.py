"""Run batches of jobs in worker processes, here or on a cluster."""
