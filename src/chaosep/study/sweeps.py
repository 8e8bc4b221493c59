"""The axes of a sweep, and the points that they span."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from chaosep.errors import InputError
from chaosep.parameters import Count, Options, Positive, Real, as_number, explain, suggestion

MOST_POINTS = 200_000
LABELS = "labels"


class Range(Options):
    start: Real = Field(alias="from", description="The first value.")
    to: Real = Field(description="The last value.")
    count: Count | None = Field(default=None, description="The number of values.")
    step: Positive | None = Field(
        default=None, description="Or their spacing; 1 if neither is given."
    )
    scale: Literal["linear", "log"] = Field(default="linear", description="Even steps or ratios.")
    back: bool = Field(default=False, description="And back again, for a `continuation`.")

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.count and self.step:
            raise ValueError("count and step exclude each other; give only one")
        if self.scale == "log" and not (self.count and self.start * self.to > 0):
            raise ValueError("a log range needs a count, and ends of one sign that are not 0")
        if not (self.count or self.step) and (self.start % 1 or self.to % 1):
            raise ValueError("give a count or a step")
        return self

    @property
    def size(self) -> int:
        return 2 * self._one_way - 1 if self.back else self._one_way

    @property
    def _one_way(self) -> int:
        return self.count or math.floor(abs(self.to - self.start) / (self.step or 1) + 1e-9) + 1

    def values(self) -> list[float]:
        if self.count:
            spaced = np.geomspace if self.scale == "log" else np.linspace
            values = spaced(self.start, self.to, self.count)
        else:
            step = math.copysign(self.step or 1, self.to - self.start)
            values = self.start + step * np.arange(self._one_way)
        # 0.30000000000000004 becomes 0.3, which users can select and other ranges share.
        ends = max(abs(self.start), abs(self.to)) if self.scale == "linear" else 0
        short = np.array([float(f"{value:.9g}") for value in values])
        short[np.abs(values) < 1e-15 * ends] = 0
        close = np.abs(short - values) <= 2e-15 * np.maximum(np.abs(values), ends)
        there = np.where(close, short, values).tolist()
        return there + there[-2::-1] if self.back else there


@dataclass(frozen=True)
class Axis:
    """A dimension of the summary. Its keys vary together; `columns` has the values of each."""

    name: str
    columns: dict[str, list[Any]]
    is_group: bool = False
    labels: list[Any] | None = None
    is_chain: bool = False  # each of its points starts where the one before it ended

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def in_order(self) -> "Axis":
        """Numbers rise, unless they were written falling throughout, or are a chain."""
        shown = _numbers(
            (self.labels or []) if self.is_group else next(iter(self.columns.values()))
        )
        if self.is_chain or not shown or shown == sorted(shown, reverse=True):
            return self
        order = sorted(range(len(shown)), key=shown.__getitem__)
        columns = {key: [values[k] for k in order] for key, values in self.columns.items()}
        return replace(
            self, columns=columns, labels=self.labels and [self.labels[k] for k in order]
        )


def _numbers(values: list[Any]) -> list[Any] | None:
    """The values as numbers, if all are."""
    if any(isinstance(value, bool) for value in values):
        return None
    numbers = [as_number(value) for value in values]
    is_number = (isinstance(each, int | float) and math.isfinite(each) for each in numbers)
    return numbers if all(is_number) else None


def _labels(values: list[Any]) -> list[Any]:
    # YAML leaves 5e-5 as text, while "01" is text because the user quoted it.
    is_quoted = any(isinstance(value, str) and value.isdigit() for value in values)
    return (not is_quoted and _numbers(values)) or [str(value) for value in values]


def short_names(keys: list[str], taken: set[str]) -> dict[str, str]:
    """Each key's last part, or the whole key with underscores where two names would clash."""
    lasts = [key.rpartition(".")[2] for key in keys]
    return {
        key: last if lasts.count(last) == 1 and last not in taken else key.replace(".", "_")
        for key, last in zip(keys, lasts, strict=True)
    }


def axes_of(sweep: dict[str, Any], where: str, chained: Any = None) -> list[Axis]:
    """Read a `sweep` section. One that spans too many points is refused before it is expanded."""
    groups = {name: entry for name, entry in sweep.items() if _is_group(entry)}
    entries = {
        name: {
            key: _listed(values, f"{where}.{name}" + (f".{key}" if name in groups else ""))
            for key, values in groups.get(name, {name: entry}).items()
        }
        for name, entry in sweep.items()
    }
    sizes = {name: {_size(values) for values in entry.values()} for name, entry in entries.items()}
    for name, found in sizes.items():
        if len(found) > 1:
            raise InputError(
                f"{where}.{name}: values that vary together need one length, not {sorted(found)}"
            )
    refuse_if_too_many(math.prod(min(found) for found in sizes.values()), where)

    keys = [key for entry in entries.values() for key in entry if key != LABELS]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise InputError(f"{where}: '{twice[0]}' is swept twice")
    names = short_names(keys, set(groups))
    axes = []
    for name, entry in entries.items():
        columns = {key: _values(values) for key, values in entry.items()}
        labels = _labels(columns.pop(LABELS, [])) or None
        if not columns or (name in groups and not name.isidentifier()):
            raise InputError(f"{where}.{name}: a group needs a plain name and a key to vary")
        called = names.get(name, name)
        is_chain = chained in (name, called, *columns)
        axes.append(Axis(called, columns, name in groups, labels, is_chain).in_order())
    if chained is not None and not any(axis.is_chain for axis in axes):
        raise InputError(
            f"{where} has no '{chained}' for the continuation; {suggestion(chained, sweep)}"
        )
    return axes


def refuse_if_too_many(points: int, where: str) -> None:
    if points > MOST_POINTS:
        raise InputError(
            f"{where}: {points:,} points exceed the limit of {MOST_POINTS:,} in one study; "
            "thin the sweep or split the study"
        )


def _is_group(entry: Any) -> bool:
    return isinstance(entry, dict) and any(isinstance(each, list | dict) for each in entry.values())


def _listed(values: Any, where: str) -> Range | list[Any]:
    if isinstance(values, dict):
        try:
            return Range.model_validate(values)
        except ValidationError as error:
            raise InputError(explain(error, where)) from None
    if not isinstance(values, list) or not values:
        raise InputError(f"{where}: give a list of values or {{from, to, count}}, not {values!r}")
    return values


def _size(values: Range | list[Any]) -> int:
    return values.size if isinstance(values, Range) else len(values)


def _values(values: Range | list[Any]) -> list[Any]:
    return values.values() if isinstance(values, Range) else values


def settings(axes: list[Axis]) -> Iterator[dict[str, Any]]:
    """The swept keys and their values at each point, with the last axis running fastest."""
    rows = [
        [
            list(zip(axis.columns, row, strict=True))
            for row in zip(*axis.columns.values(), strict=True)
        ]
        for axis in axes
    ]
    return (dict(itertools.chain(*point)) for point in itertools.product(*rows))


def with_setting(section: Any, key: str, value: Any) -> dict[str, Any]:
    """A copy of nested dictionaries with one dotted key set."""
    section = section if isinstance(section, dict) else {}
    head, _, rest = key.partition(".")
    return {**section, head: with_setting(section.get(head), rest, value) if rest else value}
