"""This package decides where the table is within a sheet: its header, its footer and its repeated columns."""
