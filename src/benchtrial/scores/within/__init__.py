"""Within a dataset a table may have runs, test items or a stated spread. Each learner's mean stands for them."""
