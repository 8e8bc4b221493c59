"""Read a study and expand its experiments into validated points."""

import functools
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BaseModel, BeforeValidator, TypeAdapter, ValidationError

from chaosep.errors import InputError
from chaosep.io.atomic import PathLike
from chaosep.parameters import explain
from chaosep.study.schema import EXPERIMENTS, Experiment, Study, of_kind
from chaosep.study.sweeps import (
    Axis,
    axes_of,
    refuse_if_too_many,
    settings,
    short_names,
    with_setting,
)


def read_study(path: PathLike) -> dict[str, Any]:
    """The contents of a study file. A key that stands twice is an error, not an override."""
    try:
        text = Path(path).read_bytes()
        _refuse_repeated_keys(yaml.compose(text, yaml.SafeLoader))
        contents = yaml.safe_load(text)
    except (OSError, yaml.YAMLError, InputError) as error:
        raise InputError(f"{path}: {error}") from None
    if not isinstance(contents, dict):
        raise InputError(f"{path}: a study needs a section `experiments`")
    return contents


def _refuse_repeated_keys(node: yaml.Node | None) -> None:
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if str(key.value) in seen:
                raise InputError(f"line {key.start_mark.line + 1}: '{key.value}' stands twice")
            seen.add(str(key.value))
            _refuse_repeated_keys(value)


@dataclass(frozen=True)
class Sweep:
    """An experiment with all its points, the last axis running fastest."""

    name: str
    axes: list[Axis]
    points: list[Experiment]
    section: dict[str, Any]  # the `sweep` as it was written

    def varies(self, section: str) -> bool:
        return any(key.partition(".")[0] == section for axis in self.axes for key in axis.columns)

    @functools.cached_property
    def coordinates(self) -> dict[str, dict[str, Any]]:
        """The summary's coordinates, each with its `dim`, `values` and `long_name`."""
        groups = {axis.name for axis in self.axes if axis.is_group}
        names = short_names([key for axis in self.axes for key in axis.columns], groups)
        coordinates = {}
        stride = len(self.points)
        for axis in self.axes:
            stride //= len(axis)
            points = self.points[: stride * len(axis) : stride]
            columns = {key: _plain([_at(point, key) for point in points]) for key in axis.columns}
            rows: list[Any] = axis.labels or list(zip(*columns.values(), strict=True))
            if len(set(rows)) < len(rows):
                raise InputError(f"experiments.{self.name}.sweep: '{axis.name}' repeats a value")
            if axis.is_group:
                labels: Any = axis.labels or range(len(axis))
                coordinates[axis.name] = {
                    "dim": axis.name,
                    "values": list(labels),
                    "long_name": axis.name,
                }
            for key, values in columns.items():
                coordinates[names[key]] = {"dim": axis.name, "values": values, "long_name": key}
        return coordinates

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
        for name in first.seeded:
            if all(getattr(getattr(p, name), "seed", None) == p.seed for p in self.points):
                dumped.get(name, {}).pop("seed", None)
        return {key: value for key, value in dumped.items() if value is not None} | {
            "sweep": self.section
        }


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


def expand(config: dict[str, Any]) -> tuple[Study, Sequence[Sweep]]:
    """Validate a study and every point of its sweeps."""
    try:
        study = Study.model_validate(config)
    except ValidationError as error:
        raise InputError(explain(error)) from None
    sections = {name: _sweep_section(name, raw) for name, raw in config["experiments"].items()}
    axes = {name: axes_of(sections[name], f"experiments.{name}.sweep") for name in sections}
    refuse_if_too_many(sum(math.prod(map(len, each)) for each in axes.values()), "experiments")
    return study, [
        Sweep(name, axes[name], _points(name, raw, axes[name]), sections[name])
        for name, raw in config["experiments"].items()
    ]


def _sweep_section(name: str, raw: Any) -> dict[str, Any]:
    if not isinstance(raw, dict):
        raise InputError(f"experiments.{name}: should be a section with a kind")
    section = raw.get("sweep") or {}
    if not isinstance(section, dict) or not all(isinstance(key, str) for key in section):
        raise InputError(f"experiments.{name}.sweep: should map keys to their values")
    if "kind" in section:
        raise InputError(f"experiments.{name}.sweep.kind: write one experiment for each kind")
    return section


def _points(name: str, raw: dict[str, Any], axes: list[Axis]) -> list[Experiment]:
    base = {key: value for key, value in raw.items() if key != "sweep"}
    points = []
    for setting in settings(axes):
        values = base
        for key, value in sorted(setting.items(), key=lambda item: item[0].count(".")):
            values = with_setting(values, key, value)
        try:
            points.append(_POINT.validate_python(values))
        except ValidationError as error:
            raise InputError(explain(error, f"experiments.{name}") + at_point(setting)) from None
    return points


def at_point(setting: dict[str, Any]) -> str:
    values = ", ".join(f"{key}={value}" for key, value in setting.items())
    return f" (in the sweep at {values})" if setting else ""


_POINT: TypeAdapter[Experiment] = TypeAdapter(
    Annotated[Any, BeforeValidator(functools.partial(of_kind, EXPERIMENTS))]
)
