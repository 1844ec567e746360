"""This module reads a cell of a LaTeX or Markdown table, as its reader sees it."""

import html
import re

ARGUMENT = r"\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
OPTIONS = r"(?:\s*\[[^][]*\])*"

# By the number of their arguments that are not shown.
_UNSEEN = {
    0: r"(?:top|mid|bottom)rule|hline|hdashline|addlinespace|centering|end(?:first)?head|end(?:last)?foot"
    r"|tiny|(?:script|footnote|normal)size|small|[lL]arge|(?:bf|it|sc|tt|rm|sf|em)(?:series|shape|family)?"
    r"|boldmath|xspace|q?quad|footnotemark",
    1: r"[a-z]*cite[a-z]*|ref|label|caption|footnote|tnote|textsuperscript|(?:row|cell|text|arrayrule)?color"
    r"|colorbox|cmidrule(?:\([lr]*\))?|cline|cdashline|hhline|Xhline|noalign|[hv]space|[hv]?phantom|href"
    r"|(?:rotate|scale|raise|par)box|end",
    2: r"multirow|multicolumn|resizebox|rule|begin|fontsize",
    3: r"specialrule",
}
_HIDDEN = re.compile(
    "|".join(
        rf"\\(?:{names})(?![a-zA-Z])\*?{OPTIONS}(?:(?:{ARGUMENT}|\*){OPTIONS}){{{count}}}"
        for count, names in _UNSEEN.items()
    )
)
_SIGNS = {
    **{"pm": "±", "textpm": "±", "times": "×", "infty": "∞", "uparrow": "↑", "downarrow": "↓"},
    **{"textendash": "–", "textemdash": "—", "xmark": "✗"},
    **dict.fromkeys(["dagger", "ddagger", "dag", "ddag", "ast", "star", "bullet", "circ"], ""),
}
_POWER_OF_TEN = re.compile(r"[\s$]*(?:\\times|\\cdot|×)[\s$]*10\$?\^\{?([-+−]?\d+)\}?")
_GROUPING = re.compile(rf"\\[a-zA-Z]+{OPTIONS}\s*(?=\{{[^}}])|(?<!\\)[{{}}$_]")
_GAP = "\0"  # where markup stood

_MATH = re.compile(r"\$(?=\S)[^$]+(?<=\S)\$(?!\d)")
_NOTE = re.compile(r"<sup>[^<]*</sup>|\[\^\w+\]|!\[[^][]*\]\([^()]*\)")
_LINK = re.compile(r"\[((?:[^][]|\[[^][]*\])*)\]\((?:[^()]|\([^()]*\))*\)")
_TAG = re.compile(r"</?(?:[abiu]|em|strong|ins|mark|code|span|font|small|sub|br)(?:\s[^<>]*)?/?>")
_EMPHASIS = re.compile(
    r"(\*\*|`)(?=\S)(.+?)(?<=\S)\1|(?<![\w\\*])(\*|__?)(?=[^\s*])(.+?)(?<=[^\s\\])\3(?!\w)"
)


def from_latex(text: str) -> str:
    text = _HIDDEN.sub(_GAP, _POWER_OF_TEN.sub(r"e\1", text))
    text = re.sub(r"(?<=\d)\\[,!](?=\d)|\\!", "", text)
    text = re.sub(r"\\\\|\\newline|\\[,;: ]|~", " ", text)
    text = re.sub(r"\\([a-zA-Z]+)", lambda found: _SIGNS.get(found[1], found[0]), text)
    text = _GROUPING.sub(_GAP, re.sub(r"\^\{([^{}]*)\}|\^(\w?)\**", _raised, text))
    # What is left is the author's own macro: a mark beside a number, and otherwise a name.
    is_number = re.match(rf"[\s{_GAP}]*[-+−]?\.?\d", text)
    text = re.sub(r"\\([a-zA-Z]+)", "" if is_number else r"\1", text)
    return _without_gaps(re.sub(r"\\([%&#_${}])", r"\1", text))


def _raised(found: re.Match[str]) -> str:
    """The 2 of R² stays. Above a number it marks a note."""
    raised = found[1] or found[2] or ""
    return raised if raised.isdecimal() and found.string[: found.start()].rstrip("$}")[-1:].isalpha() else ""


def from_markdown(text: str) -> str:
    text = _MATH.sub(lambda found: _GAP + from_latex(found[0]) + _GAP, text)
    text = _TAG.sub(_GAP, _LINK.sub(r"\1", _NOTE.sub("", re.sub(r"<br ?/?>", f" {_GAP}", text))))
    for _ in range(2):  # bold within italics
        text = _EMPHASIS.sub(lambda found: found[2] or found[4], text)
    text = re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), text)
    return _without_gaps(re.sub(r"\\([|*_#$\[\]])", r"\1", text))


def _without_gaps(text: str) -> str:
    """A second number in smaller print is the first one's spread, and none of its digits."""
    text = re.sub(rf"^([\s{_GAP}]*[-+−]?[\d.,]*\d%?) *{_GAP}[ {_GAP}]*(?=\.?\d)", r"\1 ± ", text)
    return " ".join(text.replace(_GAP, "").split())
