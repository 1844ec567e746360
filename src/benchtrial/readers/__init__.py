"""This package is the one reader of users' files: datasets, manifests, score tables and meta-features."""

from .manifest import read_manifest
from .names import find_column, spreadsheet_text
from .options import ReadOptions
from .paths import dataset_name, is_table_file
from .table import TypedTable, read_table

__all__ = [
    "ReadOptions",
    "TypedTable",
    "dataset_name",
    "find_column",
    "is_table_file",
    "read_manifest",
    "read_table",
    "spreadsheet_text",
]
