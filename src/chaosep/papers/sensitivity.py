"""Which verdicts turn on a choice of ours, and which change between seeds."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from chaosep.papers.rqa_claims import Evidence
from chaosep.papers.scenarios import success_rates
from chaosep.summary.claims import Claim

_SHIFT = 0.25  # of the accepted range's width, or of its only end
_RESAMPLES = 20


class Group(NamedTuple):
    """Claims with their evidence, and with the same kind of evidence from other seeds."""

    claims: Iterable[Claim[Any]]
    evidence: Any
    repeats: Sequence[Any]


def sensitivity(groups: Iterable[Group], first_criteria: dict[str, Claim[Any]]) -> pd.DataFrame:
    """`first_criteria` has those that we replaced after seeing the result."""
    rows = []
    for claims, evidence, repeats in groups:
        for claim in claims:
            verdict = claim.row(evidence)["verdict"]
            again = [claim.row(each)["verdict"] for each in repeats]
            again = [] if set(again) == {"undetermined"} else again
            first = first_criteria.get(claim.id)
            is_late = first is not None and first.row(evidence)["verdict"] != verdict
            rows.append(
                {
                    "id": claim.id,
                    "verdict": verdict,
                    "repeats": len(again),
                    "same_verdict": again.count(verdict),
                    "chosen_afterwards": is_late,
                    "choice": _by_the_first(first, evidence)
                    if first and is_late
                    else _by_other_ends(claim, evidence),
                }
            )
    return pd.DataFrame(rows)


def caution(table: pd.DataFrame) -> str:
    chosen, late = table["choice"].astype(bool).sum(), table["chosen_afterwards"].sum()
    changing = (table["same_verdict"] < table["repeats"]).sum()
    return (
        f"of the verdicts, {chosen} turn on a choice of ours ({late} on one made afterwards), "
        f"and {changing} change between seeds"
    )


def _by_the_first(first: Claim[Any], evidence: Any) -> str:
    row = first.row(evidence)
    return (
        f"We chose the criterion after seeing the result. Our first was: {first.method} "
        f"It gives {row['measured']:.3g}, where {first.low:g} to {first.high:g} was asked."
    )


def _by_other_ends(claim: Claim[Any], evidence: Any) -> str:
    """Empty unless a somewhat narrower or wider range gives the other verdict."""
    row = claim.row(evidence)
    ends = [end for end in (claim.low, claim.high) if math.isfinite(end)]
    shift = _SHIFT * (ends[1] - ends[0] if len(ends) == 2 else abs(ends[0]))
    for end in ends:
        is_ours = end != 0 and not end == claim.high == 1  # no share or R² lies beyond those
        if is_ours and abs(row["measured"] - end) < shift:
            moved = end + math.copysign(shift, row["measured"] - end)
            other = "fail" if row["verdict"] == "pass" else "pass"
            return f"It would {other} with the limit at {moved:.3g} in place of {end:.3g}."
    return ""


def each_seed(summary: xr.Dataset) -> list[xr.Dataset]:
    return [summary.sel(seed=seed) for seed in summary["seed"].values]


def resampled(evidence: Evidence) -> Iterator[Evidence]:
    """The extraction paper's evidence, from seeds that are drawn again with replacement."""
    generator, count = np.random.default_rng(0), evidence.summary.sizes["seed"]
    examples = evidence.examples.assign(L=evidence.examples["L"] * np.nan)  # of one seed alone
    for _ in range(_RESAMPLES):
        summary = evidence.summary.isel(seed=generator.integers(count, size=count))
        drawn = examples.sel(seed=summary["seed"].values)
        yield Evidence(summary, success_rates(summary), drawn)
