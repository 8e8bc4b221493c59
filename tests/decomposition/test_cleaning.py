"""Removing a component, against the mixture that never had it."""

import json

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import chaosep as cs
from chaosep.cli.main import app

NAMES = ["Fp", "F", "C", "P", "O"]
COUNT = 4000
RANDOM = np.random.default_rng(0)
BLINKS = np.convolve(RANDOM.random(COUNT) < 0.004, np.hanning(25), "same")
BLINKS = np.outer(BLINKS - BLINKS.mean(), [90, 40, 15, 5, 1])
BRAIN = RANDOM.uniform(-1, 1, (COUNT, 5)) @ (4 * np.eye(5) + RANDOM.normal(size=(5, 5)))
BRAIN += [10, -20, 30, 0, 5]
DATA = xr.DataArray(
    BRAIN + BLINKS,
    {"time": np.arange(COUNT) / 128, "channel": NAMES},
    name="eeg",
    attrs={"units": "µV"},
)
WHOLE, PARTIAL = cs.ica(DATA), cs.ica(DATA, components=2)


def blink(result):
    return int(result["kurtosis"].argmax("component"))


def test_the_summary_points_at_the_blink():
    np.testing.assert_allclose(WHOLE["kurtosis"], stats.kurtosis(WHOLE.sources.values))
    k = blink(WHOLE)
    assert WHOLE.main_channel[k] == "Fp"
    row = [str(k), f"{WHOLE.variance_share[k].item():.1%}", f"{WHOLE['kurtosis'][k]:.1f}", "Fp"]
    assert row in [line.split() for line in WHOLE.summary.splitlines()]


def test_the_summary_of_a_field_is_short():
    field = np.random.default_rng(1).laplace(size=(900, 5, 6))
    result = cs.ica(field, steps=3)
    assert "main_channel" not in result
    assert len(result.summary.splitlines()) < 15


def test_circular_and_flat_gaussians_have_no_kurtosis():
    random = np.random.default_rng(2)
    data = random.normal(size=(20_000, 2)) + 1j * random.normal(size=(20_000, 2)) * [1, 0.1]
    np.testing.assert_allclose(cs.ica(data, steps=20)["kurtosis"], 0, atol=0.15)


@pytest.mark.parametrize("result", [WHOLE, PARTIAL])
def test_excluding_the_blink_leaves_the_rest(result):
    cleaned = cs.reconstruct(result, exclude=blink(result), data=DATA)
    assert (cleaned - BRAIN).std() < 0.3 * BLINKS.std()
    assert (cleaned.name, cleaned.units) == ("eeg", "µV")
    xr.testing.assert_allclose(cleaned.mean("time"), DATA.mean("time"))


@settings(max_examples=20)
@given(st.lists(st.integers(0, 4), max_size=6))
def test_excluding_is_keeping_the_others(excluded):
    kept = cs.reconstruct(WHOLE, [k for k in range(5) if k not in excluded])
    xr.testing.assert_allclose(cs.reconstruct(WHOLE, exclude=excluded), kept)
    xr.testing.assert_allclose(cs.reconstruct(WHOLE, exclude=excluded, data=DATA), kept)


def test_what_no_component_holds_is_not_lost_in_silence():
    lost = (DATA - cs.reconstruct(PARTIAL)).var("time").sum() / DATA.var("time").sum()
    assert PARTIAL.outside_share == pytest.approx(lost)
    older = PARTIAL.drop_vars(["outside_share", "kurtosis", "main_channel"])
    for result in PARTIAL, older, cs.pca(DATA, components=2):
        with pytest.warns(UserWarning, match="pass data="):
            cs.reconstruct(result, exclude=0)
    xr.testing.assert_allclose(cs.reconstruct(PARTIAL, exclude=[], data=DATA), DATA)


@pytest.mark.filterwarnings("error")
def test_an_average_reference_loses_nothing():
    cs.reconstruct(cs.ica(DATA - DATA.mean("channel")), exclude=0)


def test_masks_and_gaps_stay():
    data = DATA.copy()
    data[:, 3] = data[100:110] = np.nan
    result = cs.ica(data, gaps="skip")
    for given_data in None, data:
        cleaned = cs.reconstruct(result, exclude=[0], data=given_data)
        np.testing.assert_array_equal(cleaned.isnull(), data.isnull())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"exclude": [5]}, "no component 5; its components run from 0 to 4"),
        ({"exclude": -1}, "no component -1"),
        ({"exclude": 0.5}, "no component 0.5"),
        ({"exclude": "Fp"}, "by their numbers"),
        ({"exclude": [True, False]}, "by their numbers"),
        ({"exclude": 0, "components": 1}, "not both"),
        ({"data": DATA}, "with exclude alone"),
        ({"exclude": 0, "data": DATA[:, :3]}, "lacks the channels"),
    ],
)
def test_mistakes_are_named(options, words):
    with pytest.raises(cs.InputError, match=words):
        cs.reconstruct(WHOLE, **options)


def test_the_figure_starts_with_the_largest():
    shuffled = WHOLE.isel(component=[3, 1, 4, 0, 2])
    largest = [f"source {k}" for k in np.argsort(-WHOLE.variance_share.values)[:2]]
    for result in shuffled, shuffled.drop_vars("variance_share"):
        assert [ax.get_ylabel() for ax in cs.plots.decomposition(result, 2).axes[1::2]] == largest


def test_the_command_writes_the_channels_under_their_names(tmp_path, capsys):
    source = tmp_path / "eeg.csv"
    DATA.to_pandas().to_csv(source)
    expected = cs.reconstruct(PARTIAL, exclude=0, data=DATA)
    for name in "clean.csv", "clean.nc":
        options = ["--components", "2", "--exclude", "0", "--json", "-o", str(tmp_path / name)]
        app(["ica", str(source), *options], result_action="return_value")
        assert json.loads(capsys.readouterr().out)["main_channel"][0] == "Fp"
        xr.testing.assert_allclose(cs.read(tmp_path / name), expected, atol=1e-3)
    assert list(pd.read_csv(tmp_path / "clean.csv")) == ["time", *NAMES]
    for typed, words in ("9", "no component 9"), ("Fp", "numbers of components"):
        with pytest.raises(cs.InputError, match=words):
            app(["ica", str(source), "--exclude", typed])
