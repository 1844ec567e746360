from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import Self

from pydantic import field_validator, model_validator

from ..options.analysis import AnalysisOptions, DirectionOptions, Policy, TestName
from .sections import CheckedKeys


class Analysis(DirectionOptions, AnalysisOptions, CheckedKeys):
    @field_validator("threshold", mode="before")
    @classmethod
    def _are_risks(cls, given: object) -> object:
        """One risk stays a number, as studies have stored and registered it."""
        if given is None:
            return None
        listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        parts = [part for one in listed for part in str(one).split(",")]
        with suppress(ValueError):
            if (risks := sorted(set(map(float, parts)))) and all(0 < risk < 1 for risk in risks):
                return risks if len(risks) > 1 else risks[0]
        raise ValueError("it takes risks greater than 0 and less than 1, such as 0.2.")

    @property
    def thresholds(self) -> list[float]:
        return [self.threshold] if isinstance(self.threshold, float) else self.threshold or []

    @model_validator(mode="before")
    @classmethod
    def _a_named_test_holds_throughout(cls, given: object) -> object:
        if isinstance(given, dict) and "test" in given:
            return {"stand_in_test": given["test"]} | given
        return given

    def test_under(self, policy: Policy | None = None) -> TestName:
        """A stand-in is a rare and huge value, and a sample that met none misleads any test of a mean."""
        return self.test if (policy or self.on_failure) == "drop" else self.stand_in_test

    def with_scope(self, scope: str) -> Self:
        """A command's own option replaces the protocol's key."""
        stated = {key: getattr(self, key) for key in self.model_fields_set}
        checked = self.given(**stated | {"scope": scope})
        return self if scope == "auto" else self.model_copy(update={"scope": checked.scope})

    @property
    def deciding_column(self) -> str:
        """The answer rests on these verdicts. A claim needs every comparison, and so no adjustment."""
        return "unadjusted_verdict" if self.claim and self.claim_rule == "each" else "verdict"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.baseline and self.claim:
            raise ValueError("give baseline or claim, not both.")
        if both := set(self.higher_is_better) & set(self.lower_is_better):
            raise ValueError(f"{min(both)!r} is given as both higher and lower is better.")
        if self.looks and self.scope == "fixed":
            raise ValueError("looks stop early on a sample of datasets, which needs the scope population.")
        if len(set(self.measures)) < len(self.measures):
            raise ValueError("measures names one twice.")
        if isinstance(self.looks, list) and (
            not self.looks or any(a >= b for a, b in pairwise([2, *self.looks]))
        ):
            raise ValueError(
                "looks is a number of looks, or a rising list of numbers of datasets, from 3 up."
            )
        return self
