"""Breiman's exact random forest, compiled with Numba.

`ensemble` is the way in, or `survival` for a time to an event, and `layout` names the arrays.
"""

from .ensemble import Forest, grow_and_predict, prepare
from .layout import REGRESSION, Settings, Training

__all__ = ["REGRESSION", "Forest", "Settings", "Training", "grow_and_predict", "prepare"]
