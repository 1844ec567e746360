"""This section shows the methods, as a paper would give them."""

from collections.abc import Iterator

from ..paper.methods import methods
from ..paper.prose import cited, plain
from ..paper.references import reference
from ..report import Block, Report


def section(report: Report) -> Iterator[Block]:
    paragraphs = methods(report)
    yield from map(plain, paragraphs)
    if keys := cited(paragraphs):
        yield [reference(key) for key in keys]
