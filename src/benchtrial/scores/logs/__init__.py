"""The logs of evaluation tools become a table with a row for each answer."""
