"""This module reads columns of codes with value labels, as statistical packages keep them."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from benchtrial.notices import notice

from ..grid import Grid, cell_text
from ..names import loose, tidy
from ..options import ReadOptions
from .frames import frame_grid

_NO_VALUE = re.compile(
    r"\W*(missing( value| data)?|unknown|refused|refusal|no (answer|response|data)|do(n['’]?t| not) know|dk|n/?a"
    r"|inapplicable|not (known|applicable|available|asked|answered|stated|recorded|reported|measured|done))\W*",
    re.IGNORECASE,
)


def labelled_grid(
    origin: str, frame: pd.DataFrame, labels: Mapping[str, Mapping[object, str]], options: ReadOptions
) -> Grid:
    """A column whose every value has a label becomes levels, in the order of the codes. Others keep their codes."""
    codes, notes, corrected = {}, [], {}
    as_levels = set(map(loose, options.categorical))
    for name, label_of in labels.items():
        used = [code for code in sorted(frame[name].dropna().unique()) if code != ""]
        named = {code: tidy(label_of[code]) for code in used if code in label_of}
        unknown = [code for code in used if {cell_text(code), named.get(code)}.intersection(options.missing)]
        # Among numbers 'unknown' is missing, and among words it is a level, as in a text file.
        if {*used} - {*named, *unknown} and loose(name) not in as_levels:
            gaps = {
                code: label
                for code, label in named.items()
                if code not in unknown and _NO_VALUE.fullmatch(label)
            }
            if gaps:
                notes.append(notice("labelled_missing", column=name, **_listed(gaps)))
                unknown, corrected[name] = [*unknown, *gaps], "codes labelled as missing"
        if unknown:
            frame[name] = frame[name].mask(frame[name].isin(unknown))
            used = [code for code in used if code not in unknown]
            named = {code: label for code, label in named.items() if code not in unknown}
        if len(named) == len(used):
            uses = Counter(named.values())
            levels = {
                code: label if label and uses[label] == 1 else f"{label} ({cell_text(code)})".strip()
                for code, label in named.items()
            }
            frame[name] = pd.Categorical(frame[name].map(levels), list(levels.values()))
            codes[name] = {level: cell_text(code) for code, level in levels.items()}
        elif named:
            notes.append(notice("partly_labelled", column=name, **_listed(named)))
    grid = frame_grid(origin, frame, options.decimal)
    return replace(grid, codes=codes, notes=notes, declares_text=True, corrected=grid.corrected | corrected)


def _listed(labels: Mapping[object, str]) -> dict[str, list[str]]:
    return {"codes": list(map(cell_text, labels)), "labels": list(labels.values())}
