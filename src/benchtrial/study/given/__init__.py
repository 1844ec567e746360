"""These studies fit nothing, since their scores were computed elsewhere."""
