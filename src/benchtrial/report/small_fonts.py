"""Cutting each PDF's subset from Matplotlib's whole font takes longer than drawing, so a process cuts it once."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

_CHARACTERS = frozenset(map(chr, range(0x20, 0x7F))) | set("\n°±²·×÷αρτ–—‘’“”…←→−∞≤≥")


@contextmanager
def small_fonts(canvas: "Canvas") -> Iterator[None]:
    """A figure that has any other character keeps the whole font."""
    from matplotlib.text import Text

    texts = canvas.findobj(Text)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if all(_CHARACTERS.issuperset(text.get_text()) for text in texts):
            (path := Path(folder, "DejaVuSans.ttf")).write_bytes(small_font())
            for text in texts:
                if text.get_fontstyle() == text.get_fontweight() == "normal":
                    text.get_fontproperties().set_file(path)
        yield


@cache
def small_font() -> bytes:
    import matplotlib
    from fontTools import subset

    options = subset.Options(hinting=False, legacy_kern=True, name_IDs=["*"], notdef_outline=True)
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "MATH", "FFTM"]
    with subset.load_font(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), options) as font:
        cutter = subset.Subsetter(options)
        cutter.populate(text="".join(_CHARACTERS))
        cutter.subset(font)
        font.save(content := io.BytesIO())
    return content.getvalue()
