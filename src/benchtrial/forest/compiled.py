"""How the kernels are compiled, and the few machine operations that Numba does not offer."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

Pointer: TypeAlias = Any
"""An array's address: indexing it costs no reference count, bounds check or test for a negative index."""

SOURCE_DIGEST = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()[:12]

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}

kernel = njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
"""A function that only other compiled code calls, and that is copied into its caller."""

outlined_kernel = njit(forceinline=False, no_cpython_wrapper=True, **_OPTIONS)
"""A kernel that is long or rarely reached, and so stays out of its caller's loop."""


def entry_point(function: Callable[..., Any]) -> Any:
    """A function that Python calls. It releases the GIL, and its machine code is cached on disk."""
    # Numba's cache watches only the entry point's own file, so the name carries a digest of them all.
    function.__qualname__ += f"_{SOURCE_DIGEST}"
    try:
        return njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the installation nor the user's cache is writable
        return njit(nogil=True, **_OPTIONS)(function)


@intrinsic
def pointer(typing: Any, array: Any) -> Any:
    """The address of a contiguous array. The array must be an argument, so that it outlives the call."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return (types.CPointer(array.dtype)(array), emit) if array.layout == "C" else None


@intrinsic
def advance(typing: Any, start: Any, steps: Any) -> Any:
    """The pointer `steps` elements further on."""
    return start(start, types.int64), lambda context, builder, signature, args: builder.gep(args[0], args[1:])


@intrinsic
def lowest_bit(typing: Any, word: Any) -> Any:
    """The position of the lowest set bit, or 64."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.Constant(ir.IntType(1), 0))

    return types.int64(types.int64), emit


@intrinsic
def bit_count(typing: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def bit_length(typing: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(arguments[0].type(64), builder.ctlz(arguments[0], ir.Constant(ir.IntType(1), 0)))

    return types.int64(types.int64), emit
