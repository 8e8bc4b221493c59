"""The statements of the extraction paper, judged over all seeds."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from chaosep.extraction.options import Score
from chaosep.extraction.quality import TOLERANCE_DEGREES
from chaosep.extraction.scores import RECURRENCE_SCORES, SCORES
from chaosep.papers.names import SCENARIOS, SOURCES
from chaosep.summary.claims import Claim

_WORKS, _FAILS = (0.75, 1), (0, 0.5)
_RATE = f"Share of seeds within {TOLERANCE_DEGREES}°"
_FITTED_LAGS = 20
_WHITE = ["gaussian_10", "gaussian_2", "uniform_2"]


@dataclass(frozen=True)
class Evidence:
    summary: xr.Dataset
    rates: xr.Dataset
    examples: xr.Dataset

    def rate(self, chaos: str = "lorenz", **where: object) -> xr.DataArray:
        return self.rates["rate"].sel(chaos=chaos, **where)  # type: ignore[arg-type]

    def lorenz(self, name: str, scenario: str) -> xr.DataArray:
        return self.summary[name].sel(chaos="lorenz", scenario=scenario)

    def line_ratio(self, longer: str, shorter: str) -> xr.DataArray:
        return self.examples["L"].sel(signal=longer) / self.examples["L"].sel(signal=shorter)


def _finds(scenario: str, score: Score, works: bool = True) -> Claim[Evidence]:
    verb, paper = ("finds", "succeeds") if works else ("does not find", "fails")
    name = SCORES[score].removesuffix(", in nats")
    return Claim(
        f"rqa_{scenario}_{score}",
        f"Lorenz in {SCENARIOS[scenario]}: the {name} {verb} the source.",
        f"{_RATE}.",
        paper,
        lambda evidence: evidence.rate(scenario=scenario, score=score),
        *(_WORKS if works else _FAILS),
    )


def _alike(chaos: str, score: Score) -> Claim[Evidence]:
    return Claim(
        f"rqa_{chaos}_{score}",
        f"The {SCORES[score]} finds the {SOURCES[chaos]} source too.",
        f"{_RATE}, over the three white noises.",
        "similar results",
        lambda evidence: evidence.rate(chaos, scenario=_WHITE, score=score).mean(),
        *_WORKS,
    )


def _error_ratio(evidence: Evidence) -> xr.DataArray:
    # A flat score has no angle; it counts as the worst miss.
    noisy, quiet = (
        evidence.lorenz("angle_error", scenario)
        .sel(score=list(RECURRENCE_SCORES))
        .fillna(90)
        .mean()
        for scenario in ("gaussian_2", "gaussian_10")
    )
    return noisy / quiet


def _correlation(evidence: Evidence) -> xr.DataArray:
    return (1 + 10 ** (-evidence.lorenz("sir", "gaussian_2").median() / 10)) ** -0.5


def _autocorrelation_gap(evidence: Evidence) -> float:
    curves = evidence.examples["autocorrelation"].sel(lag=slice(_FITTED_LAGS)).mean("seed")
    return np.abs(curves.diff("source").values).max()


CLAIMS: list[Claim[Evidence]] = [
    Claim(
        "rqa_periodic_lines",
        "Chaos has shorter diagonals than a periodic signal.",
        "Ratio of their mean lengths.",
        "shorter",
        lambda evidence: evidence.line_ratio("Lorenz", "periodic"),
        0,
        0.8,
    ),
    Claim(
        "rqa_random_lines",
        "Chaos has longer diagonals than noise.",
        "Ratio of their mean lengths.",
        "longer",
        lambda evidence: evidence.line_ratio("Lorenz", "Gaussian noise"),
        low=1.25,
    ),
    *(_finds("gaussian_10", score) for score in SCORES),
    *(_finds("gaussian_2", score) for score in RECURRENCE_SCORES),
    _finds("gaussian_2", "mutual_information", works=False),
    Claim(
        "rqa_better_with_noise",
        "The recurrence scores do better at 2 dB than at 10 dB.",
        "Ratio of their mean angle errors.",
        "better",
        _error_ratio,
        0,
        0.9,
    ),
    Claim(
        "rqa_recovered",
        "At 2 dB the recovered series is very like the source.",
        "Median correlation.",
        "very similar",
        _correlation,
        0.99,
        1,
    ),
    *(_finds("uniform_2", score, works=score in RECURRENCE_SCORES) for score in SCORES),
    Claim(
        "rqa_coloured_autocorrelation",
        "Yule–Walker noise has the source's autocorrelation.",
        "Largest difference of the means over seeds, up to lag 20.",
        "similar",
        _autocorrelation_gap,
        0,
        0.1,
    ),
    *(_finds("coloured_2", score) for score in RECURRENCE_SCORES),
    *(_alike(chaos, score) for chaos in ("rossler", "logistic") for score in RECURRENCE_SCORES),
]
