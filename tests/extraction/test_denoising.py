"""Denoising, against the series to which the noise was added."""

import functools
import json

import impostors
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from extraction.noisy_series import best_linear, decibels, with_noise
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

import chaosep as cs
from chaosep.cli.main import app
from chaosep.extraction.denoising import series
from chaosep.extraction.denoising.noise import Noise

LORENZ_PERIOD, ROSSLER_PERIOD = 1.1, 6.0


@functools.cache
def lorenz(samples=6000, per_period=25):
    step = LORENZ_PERIOD / per_period
    return cs.simulate(cs.Lorenz(), duration=samples * step, interval=step).state.values[
        :samples, 0
    ]


@functools.cache
def rossler(samples=6000, per_period=25):
    step = ROSSLER_PERIOD / per_period
    run = cs.simulate(cs.Rossler(), duration=samples * step, interval=step)
    return run.state.values[:samples, 0]


def gain(clean, kind, level):
    return decibels(clean, cs.denoise(with_noise(clean, kind, level))) - level


@pytest.mark.parametrize(("flow", "kind"), [(lorenz, "white"), (lorenz, "own"), (rossler, "white")])
def test_it_halves_the_error_of_the_best_linear_filter(flow, kind):
    noisy = with_noise(flow(), kind, 10)
    cleaned = cs.denoise(noisy)
    assert decibels(flow(), cleaned) > best_linear(flow(), noisy) + 3
    assert cleaned.denoising == "attractor"
    assert cleaned.removed_share == pytest.approx((noisy - cleaned).var() / noisy.var())


@pytest.mark.parametrize(
    ("samples", "per_period", "level"),
    [(6000, 25, 0), (6000, 25, 40), (2000, 25, 30), (2000, 10, 10), (10_000, 200, 20)],
)
def test_it_helps_at_other_levels_and_rates(samples, per_period, level):
    assert gain(lorenz(samples, per_period), "white", level) > 1


def test_noise_in_a_sharp_line_stays_but_does_not_grow():
    """It turns the phase of the Rössler system's line, which only the truth could reveal."""
    assert gain(rossler(), "own", 10) > -0.5


def test_it_helps_a_map():
    henon = cs.simulate(cs.Henon(), duration=3000).state.values[:, 0]
    assert gain(henon, "white", 15) > 5


def test_clean_data_stays_nearly_as_it_is():
    assert decibels(lorenz(), cs.denoise(lorenz())) > 35


@pytest.mark.parametrize(
    "kind", ["white", "long tails", "resonance", "smooth noise", "power law", "drifting variance"]
)
def test_noise_stays_as_it_is(kind):
    for seed in range(2):
        noise = impostors.draw(kind, 3000, seed)
        np.testing.assert_array_equal(cs.denoise(noise), noise)


@pytest.mark.parametrize("kind", ["distorted noise", "double well", "phase noise"])
def test_it_makes_no_chaos(kind):
    cleaned = cs.denoise(impostors.draw(kind, 3000, 0))
    assert cleaned.denoising == "none" or cs.diagnose(cleaned).attrs["verdict"] != "chaotic"


def test_a_sine_gets_the_linear_filter():
    sine = np.sin(0.3 * np.arange(3000))
    cleaned = cs.denoise(with_noise(sine, "white", 5))
    assert cleaned.denoising == "linear"
    assert decibels(sine, cleaned) > 15


def test_the_noise_is_whitened():
    radians = np.linspace(0, np.pi, 513)
    noise = Noise.of_spectrum(4 / np.abs(1 - 0.8 * np.exp(1j * radians)) ** 2, 3)
    white = np.random.default_rng(0).normal(size=100)
    np.testing.assert_allclose(
        noise.whitened(signal.lfilter([2], [1, -0.8], white)), white, atol=1e-2
    )


def test_blocks_join_without_a_seam(monkeypatch):
    monkeypatch.setattr(series, "_BLOCK", 3000)
    errors = cs.denoise(with_noise(rossler(), "white", 10)).values - rossler()
    assert errors[2975:3025].std() < 0.15 * rossler().std()


@settings(max_examples=6)
@given(st.sampled_from([-1e-150, -3.0, 1e-3, 1e150]), st.floats(-100, 100))
def test_units_do_not_matter(scale, offset):
    noisy = with_noise(lorenz(2000), "white", 10)
    other = cs.denoise(scale * (noisy + offset)).values / scale - offset
    assert decibels(cs.denoise(noisy).values, other) > 30


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from([0.0, 1.0, -2.5, 1e6, np.nan]), min_size=1, max_size=40),
    st.integers(256, 900),
    st.sampled_from([1, 7]),
)
def test_odd_series_keep_their_shape_and_gaps(pattern, size, hold):
    x = np.resize(np.repeat(pattern, hold), size)
    np.testing.assert_array_equal(np.isfinite(cs.denoise(x, gaps="skip")), np.isfinite(x))


def test_gaps_are_cleaned_around():
    noisy = with_noise(lorenz(), "white", 10)
    noisy[np.random.default_rng(1).random(len(noisy)) < 0.02] = noisy[2000:2400] = np.nan
    with pytest.raises(cs.InputError, match="give gaps as skip"):
        cs.denoise(noisy)
    cleaned = cs.denoise(noisy, gaps="skip")
    np.testing.assert_array_equal(np.isnan(cleaned), np.isnan(noisy))
    assert decibels(lorenz(), cleaned) > 18


@functools.cache
def channels():
    values = [with_noise(lorenz(2000), "white", 10), impostors.draw("white", 2000, 0)]
    coords = {"channel": ["flow", "hiss"], "time": 0.5 * np.arange(2000)}
    return xr.DataArray(values, coords, name="voltage", attrs={"units": "V"})


def test_each_channel_is_cleaned_under_its_labels():
    cleaned = cs.denoise(channels())
    xr.testing.assert_identical(cleaned.coords.to_dataset(), channels().coords.to_dataset())
    assert (cleaned.dims, cleaned.name, cleaned.units) == (channels().dims, "voltage", "V")
    np.testing.assert_array_equal(cleaned[0], cs.denoise(channels()[0].values))
    assert cleaned.denoising == "attractor, none"
    assert "hiss: Left as it is" in cleaned.summary


@pytest.mark.parametrize(
    ("x", "words"),
    [
        (np.arange(100.0), "too few"),
        (np.zeros((2, 1000)), "transpose"),
        (np.zeros(5_000_001), "5,000,000 values"),
        (np.zeros(1000, complex), "real numbers"),
    ],
)
def test_bad_input_is_named(x, words):
    with pytest.raises(cs.InputError, match=words):
        cs.denoise(x)


def test_the_command(tmp_path, capsys):
    channels().T.to_pandas().to_csv(source := tmp_path / "noisy.csv")
    plot = ["--plot", str(tmp_path / "figure.png")]
    for name, more in ("clean.csv", plot), ("clean.nc", []):
        words = ["denoise", str(source), "--json", "-o", str(tmp_path / name), *more]
        app(words, result_action="return_value")
        printed = json.loads(capsys.readouterr().out)
        assert (printed["channel"], printed["denoising"]) == (
            ["flow", "hiss"],
            ["attractor", "none"],
        )
        assert decibels(lorenz(2000), cs.read(tmp_path / name).sel(channel="flow")) > 16
    assert list(pd.read_csv(tmp_path / "clean.csv")) == ["time", "flow", "hiss"]
    assert (tmp_path / "figure.png").exists()


def test_the_figure_checks_its_input():
    with pytest.raises(cs.InputError, match="no channel 2"):
        cs.plots.denoising(channels(), channels(), channel=2)
    with pytest.raises(cs.InputError, match="2,000 samples and the cleaned one 1,999"):
        cs.plots.denoising(channels(), channels()[:, 1:])
