"""Tables to a `Dataset`, and which datasets a study includes."""
