"""A statement as a number and the range that would bear it out."""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd
import xarray as xr

from chaosep.arrays import Array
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
        measured = float(self.measure(evidence))
        verdict = "pass" if self.low <= measured <= self.high else "fail"
        return {
            "id": self.id,
            "claim": f"{self.statement}{'.' * self.statement[-1:].isalnum()} {self.method}",
            "paper": self.paper,
            "measured": float(f"{measured:.5g}"),
            "low": self.low,
            "high": self.high,
            "verdict": "undetermined" if math.isnan(measured) else verdict,
        }


def judge(*groups: tuple[Iterable[Claim[Any]], Any]) -> pd.DataFrame:
    """The table of several lists of claims, each with its evidence."""
    return pd.DataFrame([claim.row(evidence) for claims, evidence in groups for claim in claims])


def verdicts(table: pd.DataFrame) -> str:
    held, open_ = ((table["verdict"] == verdict).sum() for verdict in ("pass", "undetermined"))
    reason = f"; {open_} undetermined, for want of values that the data bears" if open_ else ""
    return f"{held} of {len(table)} claims hold{reason}"


def stated_claims(summary: xr.Dataset) -> list[Claim[xr.Dataset]]:
    """The claims in the `claims` section of the summary's experiment."""
    return [_stated(name, fields, summary) for name, fields in claims_section(summary).items()]


def claims_section(summary: xr.Dataset) -> dict[str, dict[str, Any]]:
    return json.loads(summary.attrs["parameters"])["experiment"]["claims"]


def claimed_values(summary: xr.Dataset, name: str) -> xr.DataArray:
    """The values that a claim is about. Those of failed points are NaN."""
    fields = claims_section(summary)[name]
    of, over, where = fields["of"], fields["over"], fields["where"]
    failed = summary.get("failed", xr.DataArray(False))
    for each in filter(None, (of, over, fields["against"], *where)):
        if each not in summary.variables:
            if failed.all():
                return xr.DataArray(math.nan)
            hint = suggestion(each, map(str, summary.variables))
            raise InputError(f"claims.{name}: the summary has no '{each}'; {hint}")
    values = (summary[of] / summary[over] if over else summary[of]).where(~failed)
    for coordinate, wanted in where.items():
        labels = summary[coordinate]
        is_text = labels.dtype.kind in "OU"
        listed = wanted if isinstance(wanted, list) else [wanted]
        listed = [each if is_text or isinstance(each, bool) else as_number(each) for each in listed]
        for each in listed:
            if each not in labels.values.ravel().tolist():
                hint = suggestion(each, map(str, labels.values.ravel()))
                raise InputError(f"claims.{name}.where.{coordinate}: there is no '{each}'; {hint}")
        values = values.where(labels.isin(listed), drop=True)
    return values


def _is_withheld(values: xr.DataArray, summary: xr.Dataset) -> xr.DataArray:
    """A value without support is left out of a claim, where any other NaN leaves it open."""
    return values.isnull() & (summary.get("unsupported", "") != "")


def log_log_line(values: xr.DataArray, against: xr.DataArray) -> tuple[Array, Array, Array]:
    """The sizes of x and y, and the slope and intercept of the line through their logarithms."""
    y, x = (np.abs(each.values.ravel()) for each in xr.broadcast(*xr.align(values, against)))
    x, y = x[~np.isnan(y)], y[~np.isnan(y)]
    is_possible = len(x) > 1 and (x * y > 0).all() and np.ptp(x) > 0
    return x, y, np.polyfit(np.log(x), np.log(y), 1) if is_possible else np.full(2, np.nan)


def _stated(name: str, fields: dict[str, Any], summary: xr.Dataset) -> Claim[xr.Dataset]:
    of, over, take, against = (fields[key] for key in ("of", "over", "take", "against"))

    def measure(summary: xr.Dataset) -> Any:
        values = claimed_values(summary, name)
        if (values.isnull() & ~_is_withheld(values, summary)).any() or not values.count():
            return math.nan
        return log_log_line(values, summary[against])[2][0] if against else getattr(values, take)()

    subject = f"{of} / {over}" if over else of
    method = (
        f"Log–log slope of {subject} against {against}"
        if against
        else f"{take.title()} of {subject}"
    )
    method += "".join(f", for {key} = {value}" for key, value in fields["where"].items())
    values = claimed_values(summary, name)
    if withheld := int(_is_withheld(values, summary).sum()):
        method += f", leaving out {withheld} of {values.size} values that have no support"
    low, high = fields["low"], fields["high"]
    bounds = -math.inf if low is None else low, math.inf if high is None else high
    return Claim(name, fields["claim"], f"{method}.", str(fields["expected"]), measure, *bounds)
