"""Expand a study's experiments into validated points."""

import functools
import itertools
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, TypeAdapter, ValidationError

from chaosep.code.loading import explained, users_line
from chaosep.cohorts.files import column_name, traits
from chaosep.cohorts.variables import FILE
from chaosep.errors import InputError
from chaosep.parameters import explain
from chaosep.study.inputs import Inputs
from chaosep.study.schema import EXPERIMENTS, Experiment
from chaosep.study.sections import of_kind
from chaosep.study.sweeps import (
    Axis,
    axes_of,
    refuse_if_too_many,
    settings,
    short_names,
    with_setting,
)
from chaosep.systems.base import GridField, LowDimensional


@dataclass(frozen=True)
class Cohort:
    pattern: str
    traits: dict[str, list[Any]]  # the columns of its table
    remarks: list[str]


@dataclass(frozen=True)
class Sweep:
    """An experiment with all its points, the last axis running fastest."""

    name: str
    axes: list[Axis]
    points: list[Experiment]
    section: dict[str, Any]  # the `sweep` as it was written
    cohort: Cohort | None  # then the first axis runs over its files

    def varies(self, section: str) -> bool:
        return any(key.partition(".")[0] == section for axis in self.axes for key in axis.columns)

    @functools.cached_property
    def coordinates(self) -> dict[str, dict[str, Any]]:
        """The summary's coordinates, each with its `dim`, `values` and `attrs`."""
        groups = {axis.name for axis in self.axes if axis.is_group}
        names = short_names([key for axis in self.axes for key in axis.columns], groups)
        coordinates = {}
        stride = len(self.points)
        for axis in self.axes:
            stride //= len(axis)
            points = self.points[: stride * len(axis) : stride]
            columns = {key: _plain([_at(point, key) for point in points]) for key in axis.columns}
            rows: list[Any] = axis.labels or list(zip(*columns.values(), strict=True))
            if len(set(rows)) < len(rows) and not axis.is_chain:
                raise InputError(f"experiments.{self.name}.sweep: '{axis.name}' repeats a value")
            if axis.is_group:
                labels = list(axis.labels or range(len(axis)))
                coordinates[axis.name] = _coordinate(axis, labels, axis.name)
            if self.cohort and axis is self.axes[0]:
                continue
            for key, values in columns.items():
                symbol = _symbol(points[0], key) if names[key] == key.rpartition(".")[2] else {}
                coordinates[names[key]] = _coordinate(axis, values, names[key], key=key, **symbol)
            if axis.is_chain:  # a value may come twice, and these tell its points apart
                coordinates["link"] = _coordinate(axis, list(range(len(axis))), "link")
                directions = _directions(next(iter(columns.values())))
                coordinates["direction"] = _coordinate(axis, directions, "direction")
        for name, values in self.cohort.traits.items() if self.cohort else ():
            own = column_name(name, coordinates)
            coordinates[own] = _coordinate(self.axes[0], values, name) | {"is_column": True}
        return coordinates

    @functools.cached_property
    def predecessors(self) -> list[int | None]:
        """For each point, the one from whose end it starts."""
        stride = len(self.points)
        for axis in self.axes:
            stride //= len(axis)
            if axis.is_chain:
                rows = range(len(self.points))
                return [row - stride if row // stride % len(axis) else None for row in rows]
        return [None] * len(self.points)

    @functools.cached_property
    def has_diagram(self) -> bool:
        """Whether it sweeps a number of a map or flow, and shows that as a bifurcation diagram."""
        first = self.points[0]
        is_shown = first.kind in ("simulation", "recurrence") and not {"plot", "report"} <= {
            *first.skip
        }
        has_number = any(
            each["attrs"].get("key", "").startswith("system.")
            and len(each["values"]) > 1
            and all(type(value) in (int, float) for value in each["values"])
            for each in self.coordinates.values()
        )
        is_low = (isinstance(point.system, LowDimensional) for point in self.points)
        return is_shown and has_number and all(is_low)

    def describe(self, points: list[int]) -> str:
        """The swept values of these points, in few words."""
        parts, stride = [], len(self.points)
        for name, texts in self._texts.items():
            stride //= len(texts)
            used = sorted({point // stride % len(texts) for point in points})
            ends = f"{texts[used[0]]}..{texts[used[-1]]}" if len(used) > 1 else texts[used[0]]
            parts.append(f"{name}={ends}")
        return ", ".join(parts)

    @functools.cached_property
    def _texts(self) -> dict[str, list[str]]:
        values = {axis.name: self.coordinates[axis.name]["values"] for axis in self.axes}
        return {
            name: [f"{each:.9g}" if isinstance(each, float) else str(each) for each in column]
            for name, column in values.items()
        }

    def resolved(self) -> dict[str, Any]:
        """The experiment with every default spelled out, apart from those that the sweep moves."""
        first = self.points[0]
        dumped = first.model_dump(mode="json", exclude=first.idle_keys() | {"sweep"})
        for key in (key for axis in self.axes for key in axis.columns):
            *sections, last = key.split(".")
            section = functools.reduce(lambda inner, name: inner.get(name) or {}, sections, dumped)
            if key == "system.kind":
                dumped["system"] = first.system.model_dump(mode="json", exclude_unset=True)  # type: ignore[union-attr]
            elif key != "kind":
                section.pop(last, None)
        if self.cohort:
            dumped["data"] = {"path": self.cohort.pattern, **dumped["data"]}
        if any(map(_has_odd_grid, self.points)):  # the window adapts again
            given = first.observe.model_fields_set
            dumped["observe"] = {k: v for k, v in dumped["observe"].items() if k in given} or None
        for name in first.seeded:
            if all(getattr(getattr(p, name), "seed", None) == p.seed for p in self.points):
                dumped.get(name, {}).pop("seed", None)
        return {key: value for key, value in dumped.items() if value is not None} | {
            "sweep": self.section
        }


def _has_odd_grid(point: Experiment) -> bool:
    system = point.system
    return isinstance(system, GridField) and vars(point.window(system)) != vars(point.observe)


def _directions(values: list[Any]) -> list[str]:
    """The way in which each point of a chain was reached; the first shares the second's."""
    ways: list[str] = []
    for before, value in itertools.pairwise(values):
        is_still = isinstance(value, str) or value == before
        ways.append((ways or ["up"])[-1] if is_still else "up" if value > before else "down")
    return (ways[:1] or ["up"]) + ways


def _coordinate(axis: Axis, values: list[Any], name: str, **attrs: str) -> dict[str, Any]:
    attrs = {"long_name": name.replace("_", " "), **attrs}
    return {"dim": axis.name, "values": values, "attrs": attrs}


def _symbol(point: Experiment, key: str) -> dict[str, str]:
    """The label that a key's field has as its title."""
    *sections, last = key.split(".")
    if last == "kind":
        return {"label": sections[-1]}
    field = type(functools.reduce(getattr, sections, point)).model_fields.get(last)
    return {"label": field.title} if field and field.title else {}


def _at(point: Experiment, key: str) -> Any:
    value = functools.reduce(getattr, key.split("."), point)
    return (
        value.model_dump(mode="json", exclude_unset=True) if isinstance(value, BaseModel) else value
    )


def _plain(values: list[Any]) -> list[Any]:
    """Numbers stay numbers if all are; anything else becomes text, which netCDF can hold."""
    if all(isinstance(value, int | float) for value in values):
        return values
    return [value if isinstance(value, str) else json.dumps(value, default=str) for value in values]


def expand(experiments: dict[str, Any], inputs: Inputs) -> Sequence[Sweep]:
    """Validate every point of these experiments' sweeps."""
    sections = {name: _sweep_section(name, raw) for name, raw in experiments.items()}
    axes = {
        name: axes_of(sections[name], f"experiments.{name}.sweep", raw.get("continuation"))
        for name, raw in experiments.items()
    }
    cohorts = {}
    for name, raw in experiments.items():
        try:
            cohorts[name] = _add_files(raw.get("data"), axes[name], inputs)
        except InputError as error:
            raise InputError(f"experiments.{name}.data: {error}") from None
    refuse_if_too_many(sum(math.prod(map(len, each)) for each in axes.values()), "experiments")
    return [
        Sweep(
            name, axes[name], _points(name, raw, axes[name], inputs), sections[name], cohorts[name]
        )
        for name, raw in experiments.items()
    ]


def _add_files(data: Any, axes: list[Axis], inputs: Inputs) -> Cohort | None:
    """If the data is a cohort, its files become the first axis."""
    path, table = (data.get(key) if isinstance(data, dict) else None for key in ("path", "table"))
    table = table if isinstance(table, str) else None
    if not (isinstance(path, str) and (files := inputs.cohort(path, table))):
        if table:
            raise InputError("table needs a pattern or a folder as the path")
        return None
    if any(axis.name == FILE or "data.path" in axis.columns for axis in axes):
        raise InputError(f"a pattern is swept already, as '{FILE}'; take that out of the sweep")
    axes.insert(0, Axis(FILE, {"data.path": list(files.values())}, True, list(files)))
    return Cohort(path, *(traits(inputs.find(table), list(files)) if table else ({}, [])))


def _sweep_section(name: str, raw: Any) -> dict[str, Any]:
    if not isinstance(raw, dict):
        raise InputError(f"experiments.{name}: should be a section with a kind")
    section = raw.get("sweep") or {}
    if not isinstance(section, dict) or not all(isinstance(key, str) for key in section):
        raise InputError(f"experiments.{name}.sweep: should map keys to their values")
    if "kind" in section:
        raise InputError(f"experiments.{name}.sweep.kind: write one experiment for each kind")
    return section


def _points(name: str, raw: dict[str, Any], axes: list[Axis], inputs: Inputs) -> list[Experiment]:
    base = {key: value for key, value in raw.items() if key != "sweep"}
    points = []
    for setting in settings(axes):
        values = base
        for key, value in sorted(setting.items(), key=lambda item: item[0].count(".")):
            values = with_setting(values, key, value)
        try:
            points.append(_POINT.validate_python(values, context=inputs.code_folders))
        except ValidationError as error:
            raise InputError(explain(error, f"experiments.{name}") + at_point(setting)) from None
        except Exception as error:
            if not users_line(error):
                raise
            raise InputError(f"experiments.{name}: {explained(error)}{at_point(setting)}") from None
    return points


def at_point(setting: dict[str, Any]) -> str:
    values = ", ".join(f"{key}={value}" for key, value in setting.items())
    return f" (in the sweep at {values})" if setting else ""


_POINT: TypeAdapter[Experiment] = TypeAdapter(
    Annotated[Any, BeforeValidator(lambda values, info: of_kind(EXPERIMENTS, values, info.context))]
)
