"""A paper gets its tables, paragraphs and references from here, as LaTeX and Markdown."""
