"""The report turns tables and facts into sentences, figures and HTML. It decides nothing."""
