"""This module reads the tokens and the declarations of an ARFF file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from benchtrial.errors import BenchtrialError

from ... import limits
from ...names import find_column, shown

# A quoted or bare value, a comment, a brace, or a quotation mark that is never closed.
_TOKEN = re.compile(r"""'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|[^\s,{}%'"][^\s,{}%]*|%.*|[{}'"]""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_TYPES = {"numeric": "numeric", "real": "numeric", "integer": "numeric", "string": "string", "date": "date"}


@dataclass(frozen=True)
class Attribute:
    name: str
    type: str  # numeric, nominal, string or date
    levels: tuple[str, ...] = ()


@dataclass
class ArffHeader:
    attributes: list[Attribute] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # KEEL's dialect declares these two
    outputs: list[str] = field(default_factory=list)
    data_line: int = 0

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]


def tokens(origin: str, number: int, line: str) -> list[str]:
    """Values keep their quotes, which tell a missing ? from the level '?'."""
    found = _TOKEN.findall(line)
    if found and found[-1][0] == "%":
        found.pop()
    if "'" in found or '"' in found:
        raise BenchtrialError(f"{origin}, row {number}: a quotation mark is not closed. Mend the row.")
    return found


def unquote(token: str) -> str:
    if not token.startswith(("'", '"')):
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def read_header(origin: str, lines: Iterator[tuple[int, str]]) -> ArffHeader:
    """The lines are consumed up to the one with @data."""
    header = ArffHeader()
    attributes, roles = header.attributes, {"@input": header.inputs, "@output": header.outputs}
    for number, line in lines:
        if line.lstrip().lower().startswith("@relation") or not (words := tokens(origin, number, line)):
            continue
        if words[0].lower() == "@data" and attributes and len(words) == 1:
            header.data_line = number
            return header
        if (role := roles.get(words[0].lower().removesuffix("s"))) is not None:
            role += [
                find_column(header.names, unquote(word), f"{origin}, row {number}: it") for word in words[1:]
            ]
            continue
        while "{" in words and "}" not in words and (more := next(lines, None)):
            words += tokens(origin, *more)
            limits.check_shape(origin, len(words), 1)
        if words[0].lower() != "@attribute" or len(words) < 3:
            raise BenchtrialError(
                f"{origin}, row {number}: expected '@attribute NAME TYPE', not {shown(line.strip())}. "
                "If the file is not ARFF, change its suffix."
            )
        attributes.append(_attribute(f"{origin}, row {number}", unquote(words[1]), words[2:]))
        limits.check_shape(origin, 1, len(attributes))
    raise BenchtrialError(f"{origin} has no @data line, so it is cut short or is not ARFF.")


def _attribute(place: str, name: str, words: list[str]) -> Attribute:
    if words[0] == "{" and words[-1] == "}":
        return Attribute(name, "nominal", tuple(dict.fromkeys(map(unquote, words[1:-1]))))
    if kind := _TYPES.get(re.split(r"[\[(]", words[0].lower())[0]):
        return Attribute(name, kind)
    raise BenchtrialError(
        f"{place}: the column {shown(name)} has the type {shown(' '.join(words))}, which is not supported. "
        "Use numeric, string, date or a list of levels in braces."
    )
