"""A statement of a paper as a number and the range that would bear it out."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pandas as pd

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
