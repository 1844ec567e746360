"""A few lines say how the input was read."""

import pandas as pd

from ..errors import count_of, name_some

_MOST_VALUES, _MOST_KINDS = 6, 3


def reading_lines(reading: pd.DataFrame) -> list[str]:
    """Each kind of choice gets a line, a summary over many datasets. What was assumed comes with its option."""
    lines, several = [], reading["dataset"].nunique() > 1
    for choice, own in reading.groupby("choice", sort=False):
        assumed, how = own[own["source"] == "assumed"], "assumed"
        values = name_some(dict.fromkeys(own["value"]), _MOST_VALUES)
        if several and own["dataset"].notna().all():
            values = _summary(own)
            if len(assumed) < len(own):
                how += f" on {assumed['dataset'].nunique():,}"
        if options := " or ".join(assumed["option"].dropna().unique()):
            how += f"; {options} changes it"
        lines.append(f"{str(choice).capitalize()}: {values}{f' [{how}]' if len(assumed) else ''}.")
    return lines


def _summary(own: pd.DataFrame) -> str:
    counts = own.groupby("value", sort=False)["dataset"].nunique()
    if len(counts) <= _MOST_KINDS:
        return name_some(f"{value} on {count_of(count, 'dataset')}" for value, count in counts.items())
    first = own.iloc[0]
    return (
        f"on {count_of(own['dataset'].nunique(), 'dataset')}, such as {first['value']} in {first['dataset']}"
    )
