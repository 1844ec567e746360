"""This module reads the files of Stata, SPSS and SAS."""

from pathlib import Path

from .. import limits
from ..grid import Grid
from ..options import ReadOptions
from .labelled import labelled_grid
from .package_dates import ONCE_NUMBERS, as_dates
from .parser_errors import optional_reader, refusing_damage

# Each suffix's function in pyreadstat, and what it reads.
FORMATS = {
    "dta": ("read_dta", "a Stata file"),
    "sav": ("read_sav", "an SPSS file"),
    "zsav": ("read_sav", "an SPSS file"),
    "por": ("read_por", "a portable SPSS file"),
    "sas7bdat": ("read_sas7bdat", "a SAS file"),
    "xpt": ("read_xport", "a SAS transport file"),
}


def read_readstat(path: Path, suffix: str, options: ReadOptions) -> Grid:
    """Values that the file declares as missing arrive as NaN."""
    pyreadstat = optional_reader("pyreadstat", path)
    function, expected = FORMATS[suffix]
    read = getattr(pyreadstat, function)
    # These files name their own encoding, so only another one than the default overrules it.
    how = {} if options.encoding == "utf-8" or suffix == "por" else {"encoding": options.encoding}
    with refusing_damage(path, expected):
        about = read(str(path), metadataonly=True, **how)[1]
        limits.check_shape(str(path), about.number_rows or 0, about.number_columns)
        frame, about = read(str(path), disable_datetime_conversion=True, **how)
    dated = {}
    for name, stored in about.readstat_variable_types.items():
        display = None if stored == "string" else about.original_variable_types.get(name)
        if (dates := as_dates(frame[name], suffix, display)) is not None:
            frame[name], dated[name] = dates, display
        elif stored == "float":
            frame[name] = frame[name].astype("float32")
    labels = about.variable_value_labels
    # SAS keeps value labels in a file of their own.
    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    if suffix == "sas7bdat" and (catalogue := next(filter(Path.is_file, beside), None)):
        with refusing_damage(catalogue, "a SAS catalogue"):
            formats = pyreadstat.read_sas7bcat(str(catalogue), **how)[1].value_labels
        labels = {name: formats[used] for name, used in about.variable_to_label.items() if used in formats}
    grid = labelled_grid(
        str(path), frame, {name: labels[name] for name in labels if name not in dated}, options
    )
    grid.corrected.update({name: "date formats" for name in dated if ONCE_NUMBERS.match(dated[name] or "")})
    return grid
