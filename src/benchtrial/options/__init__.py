"""Every option is declared once. Its flag, keyword, protocol key, remedy and reference derive from that.

To add one, write a line in the file of its subject, and run scripts/api_reference.py. Nothing here loads a
library, so that the command's help comes at once.
"""

from importlib import import_module

from .declaration import DECLARATIONS, Declaration, options_of

__all__ = ["DECLARATIONS", "Declaration", "options_of"]

# Help and the references list them in this order.
_SUBJECTS = (
    "columns",
    "one_table",
    "models",
    "analysis",
    "resampling",
    "scores",
    "reading",
    "sample_size",
    "model_size",
    "study",
    "running",
)
for _subject in _SUBJECTS:
    import_module(f".{_subject}", __name__)
