"""These aliases name the only values whose type we cannot state more exactly."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

# An object of the user's own, such as an estimator, a splitter, a scorer or a parameter's value.
UserObject: TypeAlias = Any

# Plain data, as JSON holds it.
Json: TypeAlias = "bool | int | float | str | Sequence[Json] | Mapping[str, Json] | None"
