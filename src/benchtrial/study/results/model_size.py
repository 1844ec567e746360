"""Work out how many rows it takes to develop a prediction model, or to validate one."""

from math import ceil, expm1, inf, isfinite

from ...errors import BenchtrialError, name_some
from ...notices import notice, option
from ...options.model_size import ModelSizeOptions
from ...options.sample_size import PowerOptions
from ...stats import model_size as riley
from ...stats.model_size import Needed, Widths
from ...tables import Tables, notices_table, table

_OUTCOMES = {"prevalence": (), "mean": ("sd",), "rate": ("mean_follow_up", "horizon")}
_WIDTHS = "width", "slope_width", "ratio_width"
_RANGES = {
    "parameters": (0, 1e6),
    "prevalence": (1e-6, 1 - 1e-6),
    "r2": (1e-6, 1),
    "auc": (0.501, 1),
    **dict.fromkeys(_WIDTHS, (0.005, 10)),
    **dict.fromkeys(("sd", "rate", "mean_follow_up", "horizon"), (0, inf)),
    "mean": (-inf, inf),
}


def _given(options: object, group: type) -> dict[str, float]:
    values = {name: getattr(options, name) for name in group.__annotations__}
    return {
        name: value for name, value in values.items() if value is not None and value != getattr(group, name)
    }


def is_about_a_model(asked: ModelSizeOptions) -> bool:
    return bool(_given(asked, ModelSizeOptions))


def model_size(asked: ModelSizeOptions, others: PowerOptions) -> Tables:
    given = _given(asked, ModelSizeOptions) | _given(others, PowerOptions)
    _check(given)
    widths = Widths(asked.width, asked.slope_width, asked.ratio_width)
    purpose = "development" if asked.parameters else "validation"
    needed, r2 = _to_develop(asked.parameters, given) if asked.parameters else _to_validate(given, widths)
    decisive = max(needed, key=needed.__getitem__)
    if (rows := needed[decisive]) >= riley.MOST_ROWS:
        raise BenchtrialError(f"No number of rows would give {riley.aim(decisive, widths)}. Check the units.")
    share = asked.prevalence or (asked.rate and asked.rate * given["mean_follow_up"])
    events = ceil(round(rows * share, 6)) if share else None
    size = f"{rows:,} rows" + (f", with about {events:,} events" if events else "")
    told = [
        notice(
            "rows_for_development" if asked.parameters else "rows_for_validation",
            parameters=asked.parameters,
            size=size,
            aim=riley.aim(decisive, widths),
        )
    ]
    if asked.parameters and asked.auc:
        told.append(notice("r2_from_auc", score="C-index" if asked.rate else "AUC", auc=asked.auc, r2=r2))
    if asked.rate and not asked.parameters:
        told.append(notice("censored_validation"))
    criteria = table(
        "criterion aim rows", [(name, riley.aim(name, widths), own) for name, own in needed.items()]
    )
    return Tables(
        {
            "power": table(
                "purpose rows events parameters r2", [(purpose, rows, events, asked.parameters, r2)]
            ),
            "criteria": criteria,
            "notices": notices_table(told),
            "_shown": table("for rows", [(row.aim, f"{row.rows:,}") for row in criteria.itertuples()]),
        }
    )


def _check(given: dict[str, float]) -> None:
    if len(outcomes := [name for name in _OUTCOMES if name in given]) != 1:
        raise BenchtrialError(
            f"Describe one outcome: two classes with {option('prevalence')}, a number with {option('mean')} and "
            f"{option('sd')}, or a censored one with {option('rate')}, {option('mean_follow_up')} and "
            f"{option('horizon')}."
        )
    (outcome,), develops = outcomes, "parameters" in given
    if lacking := [option(name) for name in _OUTCOMES[outcome] if name not in given]:
        raise BenchtrialError(f"With {option(outcome)}, give {name_some(lacking)} too.")
    scores = ["r2"] if outcome == "mean" else ["r2", "auc"] if develops else ["auc"]
    if sum(name in given for name in scores) != 1:
        without = f" To develop one, give {option('parameters')}." * (not develops)
        raise BenchtrialError(
            f"Give {'either ' * (len(scores) > 1)}{' or '.join(map(option, scores))}, as you expect it of the "
            f"model{'' if develops else ' that is to be validated'}.{without}"
        )
    widths = () if develops else _WIDTHS[: 2 if outcome == "mean" else None]
    for name, value in given.items():
        if name not in ("parameters", outcome, *_OUTCOMES[outcome], *scores, *widths):
            doing = "developing" if develops else "validating"
            raise BenchtrialError(
                f"{option(name)} has no part in {doing} a model with {option(outcome)}. Leave it out."
            )
        least, most = _RANGES[name]
        if not (isfinite(value) and least < value < most):
            allowed = (
                "a number"
                + f" above {least:.3g}" * isfinite(least)
                + f" and below {most:,.6g}" * isfinite(most)
            )
            raise BenchtrialError(f"{option(name)} must be {allowed}, not {value:g}.")
    if outcome == "rate" and not 1e-6 < (share := given["rate"] * given["mean_follow_up"]) <= 1:
        raise BenchtrialError(
            f"That comes to {share:g} events for each row. Give {option('rate')} for each row and unit of time, "
            f"in the unit of {option('mean_follow_up')}."
        )


def _to_develop(parameters: int, given: dict[str, float]) -> tuple[Needed, float]:
    if "mean" in given:  # a mean of 0 cannot be known within a share of itself
        spread = given["sd"] / abs(given["mean"]) if given["mean"] else None
        return riley.for_a_number(parameters, given["r2"], spread), given["r2"]
    if share := given.get("prevalence"):
        highest, r2 = riley.highest_r2(share), given.get("r2") or riley.r2_of_auc(given["auc"], share)
    else:
        share = given["rate"] * given["mean_follow_up"]
        highest, r2 = (
            riley.highest_censored_r2(share),
            given.get("r2") or riley.r2_of_c_index(given["auc"], share),
        )
    if "r2" in given and r2 >= highest:
        raise BenchtrialError(
            f"With this share of events, Cox and Snell's R² stays below {highest:.3f}, and {option('r2')} is "
            f"{r2:g}. If that is Nagelkerke's, give {option('r2', round(r2 * highest, 4))}."
        )
    if "prevalence" in given:
        return riley.for_two_classes(parameters, r2, share), r2
    return riley.for_censored(parameters, r2, given["rate"], given["mean_follow_up"], given["horizon"]), r2


def _to_validate(given: dict[str, float], widths: Widths) -> tuple[Needed, float | None]:
    if "mean" in given:
        return riley.to_validate_numbers(given["r2"], widths), given["r2"]
    risk = given.get("prevalence") or -expm1(-given["rate"] * given["horizon"])
    if not 1e-6 < risk < 1 - 1e-6:
        raise BenchtrialError(
            f"The risk by the horizon comes to {risk:g}. Give {option('rate')} and {option('horizon')} in one unit."
        )
    return riley.to_validate_risks(given["auc"], risk, widths), None
