"""Keep the input of `analyze` in the store."""

import numpy as np
import pandas as pd

from .events import FramesStored
from .store import Store


def store_frames(store: Store, run: int, frames: dict[str, pd.DataFrame]) -> None:
    """Numbers become arrays, and text becomes codes with a list of its values."""
    layouts = {}
    for name, frame in frames.items():
        arrays, columns = {}, []
        for position, (title, column) in enumerate(frame.items()):
            values, texts = (
                (column.to_numpy(), None) if pd.api.types.is_numeric_dtype(column) else pd.factorize(column)
            )
            arrays[str(position)] = values
            columns.append((str(title), None if texts is None else list(texts)))
        store.add_arrays(f"input {run} {name}", arrays)
        layouts[name] = columns
    store.add_event(run, FramesStored(layouts))


def read_frames(store: Store, run: int) -> dict[str, pd.DataFrame]:
    frames = {}
    for name, columns in store.events(FramesStored, run)[0].columns.items():
        arrays = store.arrays(f"input {run} {name}").values()
        frames[name] = pd.DataFrame(
            {
                title: values if texts is None else np.array([*texts, None], object)[values]
                for (title, texts), values in zip(columns, arrays, strict=True)
            }
        )
    return frames
