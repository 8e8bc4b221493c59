"""Every claim must fail on data that lacks its property."""

import functools
import json
from unittest import mock

import numpy as np
import pytest
import scipy
import xarray as xr

import chaosep as cs
from chaosep.decomposition.shape import sech
from chaosep.extraction.scores import SCORES
from chaosep.papers import ica_claims, rqa_claims
from chaosep.papers.names import SCENARIOS, SOURCES
from chaosep.papers.scenarios import examples, success_rates
from chaosep.papers.sensitivity import Group, sensitivity
from chaosep.stats.decomposed import statistics
from chaosep.study.sections import StatedClaim
from chaosep.summary.claims import Claim, stated_claims

SAMPLES, CELLS = 10_000, 48
X = 0.375 + np.arange(CELLS) / 512
TIME = np.arange(SAMPLES)[:, None]


def noise(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def decomposition(basis, sources):
    solver = {
        "solver_index": ("component", np.random.default_rng(0).permutation(CELLS)),
        "solver_sign": ("component", np.resize([1, -1], CELLS)),
    }
    variables = {"basis": (("component", "x"), basis), "sources": (("time", "component"), sources)}
    coords = {"x": X, "component": np.arange(CELLS), **solver}
    return xr.Dataset(variables, coords, {"steps": 0, "residual": 0})


def humps(rate):
    return np.array([sech(X, 1, rate, centre) for centre in X])


def bursts_after(pauses):
    return WHITE["sources"] / 9 + 5 * np.isin(TIME, np.cumsum(pauses + 1))


def heavy_travelling():
    """Negative, spread over many decades, and passed on from signal to signal."""
    values = -(10 ** np.random.default_rng(0).uniform(-4, 3, SAMPLES))
    return np.column_stack([np.roll(values, j // 2) for j in range(CELLS)])


# The made-up bases below come from no record, so they are taken on trust.
TRUSTED = xr.Dataset({"agreement": ("component", np.ones(CELLS)), "level": 0.5, "reproduced": True})
WHITE = {
    "field": 10 + noise(SAMPLES, CELLS),
    "basis": noise(CELLS, CELLS),
    "sources": 1.5 * noise(SAMPLES + 1, CELLS)[1:],
    "pca": np.eye(CELLS),
}
CONTROLS = {
    "white noise": WHITE,
    "wide humps": WHITE
    | {"basis": humps(40), "field": 1 - (noise(SAMPLES, CELLS) > 3) @ humps(400)},
    "heavy and travelling": WHITE | {"sources": heavy_travelling()},
    "clockwork": WHITE | {"sources": WHITE["sources"] / 9 - 5 * np.isin(TIME % 200, [0, 27, 50])},
    "steep pauses": WHITE | {"sources": bursts_after(np.random.default_rng(0).zipf(2.5, SAMPLES))},
    "rough field": WHITE
    | {"field": WHITE["field"].cumsum(axis=1), "pca": np.tri(CELLS) + 1e-3 * WHITE["basis"]},
}
LACKING = {
    "wide humps": ["sech_rate", "hole_width"],
    "heavy and travelling": ["symmetric", "flat", "cutoff", "correlation_stays"],
    "clockwork": ["exponential_tail", "poissonian", "laminar_cutoff"],
    "steep pauses": ["laminar_exponent"],
    "rough field": ["spectra_agree", "pca_spectrum"],
}


@functools.cache
def measured(control):
    parts = CONTROLS[control]
    field = xr.DataArray(parts["field"], dims=["time", "x"], coords={"x": X})
    ica, pca = (decomposition(parts[name], parts["sources"]) for name in ("basis", "pca"))
    with mock.patch("chaosep.stats.decomposed.agreement", return_value=TRUSTED):
        return statistics(field, ica, pca=pca, whiten=pca)


@pytest.mark.parametrize(
    "claim", ica_claims.LOCAL + ica_claims.NONLOCAL, ids=lambda claim: claim.id
)
def test_ica_claims_can_fail(claim):
    suited = [name for name, ends in LACKING.items() if claim.id[5:] in ends]
    assert claim.row(measured(*suited or ["white noise"]))["verdict"] == "fail"


def summary_with(error):
    coords = {
        "chaos": list(SOURCES),
        "scenario": list(SCENARIOS),
        "seed": range(50),
        "score": list(SCORES),
    }
    errors = xr.DataArray(error, coords, list(coords)).astype(float)
    return xr.Dataset(
        {"angle_error": errors, "success": errors < 3, "sir": 0 * errors.isel(score=0, drop=True)},
        attrs={"parameters": "{}"},
    )


@functools.cache
def misleading_examples(period):
    """The source is a sine or white noise in place of chaos, and the noise is never like it."""
    time = 0.02 * np.arange(1000)
    source = np.sin(time / period) if period else noise(1000)
    mixture = cs.mix(xr.DataArray(source, {"time": time}))
    return examples(mixture, {0: cs.mix(np.sin(time))})


@pytest.mark.parametrize("claim", rqa_claims.CLAIMS, ids=lambda claim: claim.id)
def test_extraction_claims_can_fail(claim):
    summary = summary_with(1 if claim.paper == "fails" else 45)
    shown = misleading_examples(0.1 if claim.id == "rqa_periodic_lines" else None)
    assert (
        claim.row(rqa_claims.Evidence(summary, success_rates(summary), shown))["verdict"] == "fail"
    )


def test_success_rates_have_wilsons_interval():
    summary = summary_with(1)
    summary["success"][:, :, :10] = False
    rates = success_rates(summary).isel(chaos=0, scenario=0, score=0)
    assert [rates.rate, rates.low, rates.high] == pytest.approx([0.8, 0.6696, 0.8876], abs=1e-4)


@pytest.mark.parametrize(
    ("fields", "measured", "verdict"),
    [
        ({"against": "diffusion", "high": -0.6}, -0.5, "fail"),
        ({"take": "max", "where": {"diffusion": "4e0"}, "low": 1}, 1, "pass"),
        ({"over": "rate", "low": 1, "high": 1}, 1, "pass"),
        ({"against": "diffusion", "where": {"diffusion": 4}, "low": 0}, np.nan, "undetermined"),
    ],
)
def test_an_experiments_own_claims(fields, measured, verdict):
    stated = {"id": StatedClaim(claim="So.", of="rate", **fields).model_dump()}
    rate = xr.DataArray([[1, 2], [0.5, 1]], {"diffusion": [1.0, 4.0], "seed": [0, 1]})
    parameters = json.dumps({"experiment": {"claims": stated}})
    summary = xr.Dataset({"rate": rate}, attrs={"parameters": parameters})
    row = stated_claims(summary)[0].row(summary)
    assert (row["measured"], row["verdict"]) == (pytest.approx(measured, nan_ok=True), verdict)


def test_a_claim_leaves_out_values_without_support_and_says_so():
    stated = {"id": StatedClaim(claim="So.", of="rate", against="size", low=1.9).model_dump()}
    summary = xr.Dataset(
        {"rate": ("size", [1, np.nan, 9]), "unsupported": ("size", ["", "rate: no fit", ""])},
        {"size": [1, 2, 3]},
        {"parameters": json.dumps({"experiment": {"claims": stated}})},
    )
    row = stated_claims(summary)[0].row(summary)
    assert (row["measured"], "leaving out 1 of 3" in row["claim"]) == (2, True)
    summary["unsupported"][1] = ""
    assert stated_claims(summary)[0].row(summary)["verdict"] == "undetermined"


def test_verdicts_that_turn_on_a_choice_or_on_the_seed_are_marked():
    def claim(name, low, high):
        return Claim(name, "So.", "Its value.", "", lambda evidence: evidence[name], low, high)

    claims = [claim("firm", 0, 1), claim("narrow", 2, 6), claim("late", 0, 1), claim("shaky", 0, 9)]
    found = {"firm": 0.99, "narrow": 5.5, "late": 0.5, "shaky": 1}
    group = Group(claims, found, [found, found | {"shaky": 10}])
    table = sensitivity([group], {"late": claim("late", 0.7, 1)}).set_index("id")
    assert table.choice.astype(bool).tolist() == [False, True, True, False]
    assert table.choice["narrow"] == "It would fail with the limit at 5 in place of 6."
    assert table.chosen_afterwards.tolist() == [False, False, True, False]
    assert table.same_verdict.tolist() == [2, 2, 2, 1]


def test_a_misspelt_statistic_is_an_error():
    with pytest.raises(cs.InputError, match="did you mean 'sech_rate'"):
        ica_claims.read("sech_rat")


def test_a_failed_point_is_neither_a_hit_nor_a_miss():
    summary = summary_with(1)
    summary["success"] = summary["success"].where(summary["seed"] < 10)
    rates = success_rates(summary).isel(chaos=0, scenario=0, score=0)
    interval = scipy.stats.binomtest(10, 10).proportion_ci(method="wilson")
    assert [rates.rate, rates.low, rates.high] == pytest.approx([1, *interval])
