"""Catch a misspelt variable or swept value in `claims`, `plot` and `figure` before any job."""

from collections.abc import Iterator
from typing import Any

from chaosep.errors import InputError
from chaosep.parameters import as_number, suggestion
from chaosep.study.expanding import Sweep
from chaosep.study.tasks import Point

_OWN_DIMENSIONS = ("variable", "control", "score", "channel", "time", "start", "x", "y", "index")


def check_names(sweep: Sweep, points: list[Point]) -> None:
    stages = {task.stage.name: task.stage for point in points for task in point.values()}
    variables = [name for stage in stages.values() for name in stage.variables]
    keys = {each["attrs"].get("key", name): name for name, each in sweep.coordinates.items()}
    swept = [*sweep.coordinates]
    known = [*variables, *(f"{name}_used" for name in swept), *swept, "failed", *_OWN_DIMENSIONS]
    experiment = sweep.points[0]

    def require(where: str, name: str, valid: list[str]) -> None:
        if name not in valid:
            raise InputError(
                f"experiments.{sweep.name}.{where}: there is no '{name}'; {suggestion(name, valid)}"
            )

    if experiment.figure.against:
        require("figure.against", experiment.figure.against, [*keys, *swept])
    for label, claim in experiment.claims.items():
        for name in claim.where.keys() & swept:
            values = sweep.coordinates[name]["values"]
            for value in _listed(claim.where[name]):
                if value not in values and (
                    isinstance(value, bool) or as_number(value) not in values
                ):
                    require(f"claims.{label}.where.{name}", str(value), list(map(str, values)))
    if "measure" not in stages:  # only running them shows what the user's functions return
        for where, name in _mentions(experiment):
            require(where, name, [*known, *keys] if where == "figure.labels" else known)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _mentions(experiment: Any) -> Iterator[tuple[str, str]]:
    yield from (("plot", name) for name in experiment.plot)
    yield from (("figure.labels", name) for name in experiment.figure.labels)
    for label, claim in experiment.claims.items():
        for key in "of", "over", "against":
            if name := getattr(claim, key):
                yield f"claims.{label}.{key}", name
        yield from ((f"claims.{label}.where", name) for name in claim.where)
