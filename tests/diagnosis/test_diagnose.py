"""Verdicts and estimates against exponents that are known in closed form or from the equations."""

import json

import impostors
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from chaotic_systems import Known
from hypothesis import given, settings
from hypothesis import strategies as st
from running import CHAOSEP, call

import chaosep as cs
from chaosep.diagnosis.bundles import local_rules
from chaosep.diagnosis.passes import abreast
from chaosep.recurrence.nearest import nearest

LORENZ = cs.simulate(cs.Lorenz(), duration=400, interval=0.04).state
X = LORENZ.sel(variable="x")
LORENZ_EXPONENT, LORENZ_DIMENSION = 0.9056, 2.05


def noisy(x, share):
    return x + share * float(x.std()) * np.random.default_rng(0).normal(size=x.shape)


def holds(result, name, truth):
    return result[f"{name}_low"] < truth < result[f"{name}_high"]


@pytest.fixture(scope="module")
def clean():
    return cs.diagnose(X)


def test_lorenz_has_its_published_exponent_and_dimension(clean):
    assert clean.attrs["verdict"] == "chaotic" == clean.verdict
    assert clean.lyapunov == pytest.approx(LORENZ_EXPONENT, rel=0.1)
    assert holds(clean, "lyapunov", LORENZ_EXPONENT)
    assert holds(clean, "dimension", LORENZ_DIMENSION)
    assert clean.p_value < 0.05


@pytest.mark.parametrize(
    ("data", "tolerance"),
    [
        (noisy(X, 0.05), 0.2),
        (LORENZ, 0.1),
        (cs.simulate(cs.Lorenz(), duration=300, interval=0.002).state[:, 2], 0.15),
        (X.copy(data=np.round(X.values * 6).astype(np.int8)), 0.15),
    ],
    ids=["noise", "trajectory", "oversampled", "8 bits"],
)
def test_lorenz_as_it_might_be_measured(data, tolerance):
    assert cs.diagnose(data).lyapunov == pytest.approx(LORENZ_EXPONENT, rel=tolerance)


def test_a_skewed_tent_map_has_the_entropy_of_its_branches():
    x, split = np.full(3000, 0.123), 0.3
    for t in range(1, len(x)):
        x[t] = min(x[t - 1] / split, (1 - x[t - 1]) / (1 - split))
    result = cs.diagnose(x)
    truth = -split * np.log(split) - (1 - split) * np.log(1 - split)
    assert result.lyapunov == pytest.approx(truth, rel=0.05)
    assert holds(result, "dimension", 1)
    assert "per sample" in result.summary


@pytest.mark.parametrize(
    "name",
    ["white", "distorted noise", "drifting variance", "phase noise", "chirp", "random walk"],
)
def test_impostors_get_no_exponent(name):
    result = cs.diagnose(impostors.draw(name, 4000, 0))
    assert result.attrs["verdict"] != "chaotic"
    assert np.isnan(result.lyapunov)


def test_cycles_tori_and_noise_are_named():
    time = np.arange(6000)
    cycle = cs.diagnose(np.sin(0.3 * time))
    torus = cs.diagnose(np.sin(0.3 * time) + np.sin(0.3 / 2**0.5 * time + 1))
    assert cycle.verdict == torus.verdict == "regular"
    assert [cycle.dimension, torus.dimension] == pytest.approx([1, 2], rel=0.12)
    assert cs.diagnose(np.sin(np.pi / 2 * time[:1000])).verdict == "regular"
    assert cs.diagnose(np.full(1000, 3.0)).verdict == "regular"
    noise = cs.diagnose(impostors.draw("resonance", 4000, 0))
    assert noise.verdict == "noise"
    assert np.isnan(noise.dimension)


@pytest.mark.parametrize("late", [8 * np.sin(np.arange(3000) / 3), X.values[:3000] + 200])
def test_a_change_is_found_and_the_stretch_before_it_would_do(late):
    x = np.r_[X.values[3000:], late]
    result = cs.diagnose(x)
    assert result.verdict == "undecided"
    start, stop = int(result.stretch_start), int(result.stretch_stop)
    assert start == 0
    assert 6000 < stop <= 7000
    assert f"[{start}:{stop}]" in result.summary
    assert cs.diagnose(x[start:stop]).verdict == "chaotic"
    assert cs.plots.diagnosis(result).axes[0].patches


def test_a_short_record_says_how_long_it_should_be():
    words = cs.diagnose(X[:400]).summary
    needed = int(words.split("About ")[1].split()[0].replace(",", ""))
    assert "too short" in words
    assert "too short" not in cs.diagnose(X[:needed]).summary
    assert "too few" in cs.diagnose(X[:20]).summary


def test_units_of_value_and_time(clean):
    dated = pd.Series(1e-200 * X.values, pd.date_range("2000", periods=len(X), freq="h"))
    result = cs.diagnose(dated)
    assert result.lyapunov == pytest.approx(clean.lyapunov.item() * 0.04 * 24, rel=0.01)
    assert "per day" in result.summary


def test_gaps_are_refused_or_skipped():
    x = X.copy()
    x[np.random.default_rng(0).random(len(x)) < 0.01] = x[4000:4700] = np.nan
    with pytest.raises(cs.InputError, match="skip"):
        cs.diagnose(x)
    assert cs.diagnose(x, gaps="skip").lyapunov == pytest.approx(LORENZ_EXPONENT, rel=0.12)
    x[::2] = x[1::4] = np.nan
    assert cs.diagnose(x, gaps="skip").verdict in ("undecided", "chaotic")


@pytest.mark.parametrize(
    ("data", "words"), [(LORENZ.values.T, "transpose"), (["a", "b"] * 200, "real numbers")]
)
def test_bad_input(data, words):
    with pytest.raises(cs.InputError, match=words):
        cs.diagnose(data)


def test_the_result_is_stored_and_drawn_with_its_fits(clean, tmp_path):
    cs.save(clean, tmp_path / "a.nc")
    stored = cs.load(tmp_path / "a.nc")
    xr.testing.assert_equal(stored, clean)
    lags, line = cs.plots.diagnosis(stored).axes[3].lines[0].get_data()
    assert np.polyfit(lags, line, 1)[0] == pytest.approx(clean.lyapunov.item())


def test_the_command_uses_the_files_clock(clean, tmp_path):
    LORENZ.to_pandas().to_csv(tmp_path / "in.csv")
    command = "diagnose in.csv --column x -o out.csv --plot out.png"
    assert "Chaotic" in call([CHAOSEP, *command.split()], tmp_path)
    assert pd.read_csv(tmp_path / "out.csv").lyapunov[0] == pytest.approx(
        clean.lyapunov.item(), rel=0.01
    )


def test_a_study_sweeps_the_verdict_and_the_coupling(tmp_path):
    small = {"system": {"kind": "logistic"}, "duration": 1000}
    experiments = {
        "route": small | {"kind": "diagnosis", "sweep": {"system.r": [3.5, 3.9]}},
        "pair": {
            "kind": "coupling",
            "system": {"kind": "lorenz"},
            "duration": 40,
            "pair": ["x", "y"],
        },
        "net": small | {"kind": "recurrence", "recurrence_network": True},
    }
    (tmp_path / "study.yaml").write_text(json.dumps({"experiments": experiments}))
    call([CHAOSEP, "run", "study.yaml"], tmp_path)
    route, pair, net = (cs.load(tmp_path / "results" / name / "summary.nc") for name in experiments)
    assert route.verdict.values.tolist() == ["regular", "chaotic"]
    assert set(route.dims) == {"r"}
    assert pair.p_value < 0.05
    series = cs.open_point(tmp_path / "results" / "net", "series")
    assert net.transitivity == cs.recurrence_network(series).transitivity


@settings(max_examples=15)
@given(st.integers(0, 99), st.integers(1, 4))
def test_local_rules_recover_a_linear_map(seed, size):
    random = np.random.default_rng(seed)
    before, slope = random.normal(size=(3, 60, size)), random.normal(size=(size, size))
    found, miss = local_rules(before, before @ slope + 0.5)
    np.testing.assert_allclose(found, [slope] * 3, atol=0.01)
    np.testing.assert_allclose(miss, 0.5, atol=0.01)


@settings(max_examples=15)
@given(st.floats(10, 40))
def test_each_turn_of_a_spiral_gives_one_neighbour_abreast(period):
    times = np.arange(1500)
    spiral = (1 + times / 1e4) * np.exp(2j * np.pi * times / period)
    orbit, query = np.c_[spiral.real, spiral.imag], np.array([700])
    found = nearest(orbit[query], query, orbit, times, 5, 4, passes=True)
    turns = (abreast(orbit, query, 1.0 * found, 1.0)[0] - 700) / period
    np.testing.assert_allclose(turns, turns.round(), atol=0.003)
    assert len(set(turns.round())) == 4


def test_rounding_and_stray_samples_do_not_hide_a_map():
    x = cs.simulate(cs.Logistic(r=4), duration=3000).state.values[:, 0].round(3)
    x[[500, 1400, 2100]] = 4.0, -3.0, 4.0  # ten standard deviations from the mean
    result = cs.diagnose(x)
    assert result.lyapunov == pytest.approx(np.log(2), rel=0.1)
    assert "left out: 3" in result.summary


def test_a_bursting_neuron_needs_long_states():
    def hindmarsh_rose(x, y, z, _):
        return y - x**3 + 3 * x * x - z + 3.25, 1 - 5 * x * x - y, 0.006 * (4 * (x + 1.6) - z)

    neuron = Known(hindmarsh_rose, (-1.0, -5.0, 3.0), 0.02)
    x = cs.simulate(neuron.system, duration=20_000, interval=1).state[:, 0]
    truth = cs.lyapunov(neuron.system, duration=50_000, count=1).exponents.item()
    assert cs.diagnose(x).lyapunov == pytest.approx(truth, rel=0.5)
