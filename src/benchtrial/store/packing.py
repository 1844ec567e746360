"""Arrays to bytes and back, in a form that runs no code when it is read."""

import zlib
from math import prod

import numpy as np

Layout = dict[str, tuple[str, tuple[int, ...]]]
"""Per array, its type and shape."""


def pack(arrays: dict[str, np.ndarray]) -> tuple[Layout, bytes]:
    if any(array.dtype.hasobject for array in arrays.values()):
        raise TypeError("an array of objects cannot be stored")
    layout = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    return layout, zlib.compress(b"".join(array.tobytes() for array in arrays.values()), 1)


def unpack(layout: Layout, packed: bytes) -> dict[str, np.ndarray]:
    data, arrays, start = zlib.decompress(packed), {}, 0
    for name, (kind, shape) in layout.items():
        arrays[name] = np.frombuffer(data, kind, prod(shape), start).reshape(shape)
        start += arrays[name].nbytes
    return arrays
