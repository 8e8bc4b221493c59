"""A statement as a number and the range that would bear it out."""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd
import xarray as xr

from chaosep.errors import InputError
from chaosep.parameters import as_number, suggestion

Evidence = TypeVar("Evidence")


@dataclass(frozen=True)
class Claim(Generic[Evidence]):
    id: str
    statement: str
    method: str
    paper: str
    measure: Callable[[Evidence], Any]
    low: float = -math.inf
    high: float = math.inf

    def row(self, evidence: Evidence) -> dict[str, Any]:
        try:
            measured = float(self.measure(evidence))
        except KeyError:  # the data was too small for this statistic
            measured = math.nan
        verdict = "pass" if self.low <= measured <= self.high else "fail"
        return {
            "id": self.id,
            "claim": f"{self.statement} {self.method}",
            "paper": self.paper,
            "measured": float(f"{measured:.5g}"),
            "low": self.low,
            "high": self.high,
            "verdict": "undetermined" if math.isnan(measured) else verdict,
        }


def near(value: float) -> tuple[float, float]:
    """The range for a number that a paper states: within 15% of it."""
    low, high = sorted(round(value * factor, 6) for factor in (0.85, 1.15))
    return low, high


def judge(*groups: tuple[Iterable[Claim[Any]], Any]) -> pd.DataFrame:
    """The table of several lists of claims, each with its evidence."""
    return pd.DataFrame([claim.row(evidence) for claims, evidence in groups for claim in claims])


def stated_claims(summary: xr.Dataset) -> list[Claim[xr.Dataset]]:
    """The claims in the `claims` section of the summary's experiment."""
    stated = json.loads(summary.attrs["parameters"])["experiment"]["claims"]
    return [_stated(name, **fields) for name, fields in stated.items()]


def _stated(
    name: str,
    *,
    claim: str,
    expected: object,
    of: str,
    over: str | None,
    where: dict[str, Any],
    take: str,
    against: str | None,
    low: float | None,
    high: float | None,
) -> Claim[xr.Dataset]:
    def measure(summary: xr.Dataset) -> Any:
        for each in filter(None, (of, over, against, *where)):
            if each not in summary.variables:
                hint = suggestion(each, map(str, summary.variables))
                raise InputError(f"claims.{name}: the summary has no '{each}'; {hint}")
        values = summary[of] / summary[over] if over else summary[of]
        for coordinate, value in where.items():
            values = values.where(summary[coordinate].isin(as_number(value)), drop=True)
        if values.size == 0 or values.isnull().any():
            return math.nan
        if against is None:
            return getattr(values, take)()
        y, x = (
            np.log(np.abs(each.values.ravel())) for each in xr.broadcast(values, values[against])
        )
        return np.polyfit(x, y, 1)[0]

    subject = f"{of} / {over}" if over else of
    method = (
        f"Log–log slope of {subject} against {against}"
        if against
        else f"{take.title()} of {subject}"
    )
    method += "".join(f", for {coordinate} = {value}" for coordinate, value in where.items())
    bounds = -math.inf if low is None else low, math.inf if high is None else high
    return Claim(name, claim, f"{method}.", str(expected), measure, *bounds)
