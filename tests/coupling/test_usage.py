"""What goes in and comes out, in Python and on the command line."""

import json
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from running import ROOT, call

import chaosep as cs
from chaosep.cli.main import main
from chaosep.coupled.variables import COUPLING

NOISE = np.random.default_rng(0).normal(size=(2, 605))
X, Y = NOISE[0, 5:], NOISE[0, :-5] + NOISE[1, 5:]
DATES = pd.date_range("2001-01-01", periods=600, freq="6h", name="date")
FRAME = pd.DataFrame({"rain": X, "river": Y}, DATES)


def test_two_channels_are_two_series_and_the_seed_fixes_the_result():
    result = cs.coupling(X, Y, seed=3)
    xr.testing.assert_identical(cs.coupling(np.c_[X, Y], seed=3), result)
    assert all(result[name].ndim == 0 for name in COUPLING)
    assert "y follows x by 5 samples" in result.summary


def test_lags_are_in_the_units_of_time():
    for result in cs.coupling(FRAME, max_lag=3), cs.coupling(FRAME.rain, FRAME.river, max_lag=3):
        assert (result.best_lag, result.lag[-1]) == (1.25, 3)
        assert "river follows rain by 1.25 days" in result.summary
        assert "rain drives river" in result.summary
    data = xr.DataArray([X, Y], {"time": 0.1 * np.arange(600)}, ["channel", "time"])
    assert cs.coupling(data).best_lag == pytest.approx(0.5)


def test_a_peak_at_the_end_of_the_search_is_pointed_out():
    assert "raise max_lag" in cs.coupling(X, Y, max_lag=5).summary


@pytest.mark.parametrize(
    ("given", "options", "words"),
    [
        ((X, np.ones(600)), {}, "y is constant"),
        ((["a"] * 600, Y), {}, "x is constant"),
        ((X[:100], Y[:100]), {}, "too short"),
        ((X, Y[1:]), {}, "600 samples and y has 599"),
        ((FRAME.rain[1:], FRAME.river[:-1]), {}, "their times are"),
        ((np.c_[X, Y, X],), {}, "exactly two channels"),
        ((np.c_[X, Y], Y), {}, "x must be one series"),
        ((X, np.where(X > 2, np.nan, Y)), {}, "y: .* missing"),
        ((X, Y), {"max_lag": 200}, "a quarter of the record"),
        ((np.zeros(2_000_001),) * 2, {}, "limit of 2,000,000"),
        ((np.arange(1200).astype(str), np.r_[X, Y]), {}, "1,200 categories"),
    ],
)
def test_bad_input_is_named(given, options, words):
    with pytest.raises(cs.InputError, match=words):
        cs.coupling(*given, **options)


def test_options_and_variables_load_without_the_numerical_libraries(tmp_path):
    imports = "import sys, chaosep.coupled.options, chaosep.coupled.variables"
    check = "assert not {'numba', 'xarray'} & set(sys.modules)"
    call([sys.executable, "-c", f"{imports}; {check}"], tmp_path)


def test_the_example_of_the_docs_runs():
    page = (ROOT / "docs" / "coupling.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), names := {})
    assert names["result"].direction == "x_to_y"


@pytest.fixture
def chaosep(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("pair.csv")
    FRAME.assign(wind=NOISE[1, :600]).to_csv("three.csv")
    np.savetxt("up.txt", X)
    np.save("down.npy", Y)
    np.save("both.npy", np.c_[X, Y])

    def run(line):
        monkeypatch.setattr(sys, "argv", ["chaosep", "coupling", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("line", "lag", "words"),
    [
        ("pair.csv", 1.25, "rain drives river"),
        ("three.csv --column river --column rain", -1.25, "rain drives river"),
        ("pair.csv three.csv --column rain --column river", 1.25, "rain drives river"),
        ("up.txt down.npy", 5, "up drives down"),
        ("both.npy", 5, "column 1 drives column 2"),
    ],
)
def test_the_command_names_the_columns(chaosep, line, lag, words):
    status, out, err = chaosep(f"{line} --json")
    assert (status, json.loads(out)["best_lag"]) == (0, lag)
    assert words in err


def test_the_command_writes_results_and_a_figure(chaosep):
    assert chaosep("pair.csv -o a.nc --plot a.svg")[0] == chaosep("pair.csv -o a.csv")[0] == 0
    expected, stored = cs.coupling(FRAME), cs.load("a.nc")
    np.testing.assert_allclose(pd.read_csv("a.csv").profile, expected.profile)
    assert stored.direction == stored.attrs["direction"] == "x_to_y"
    assert Path("a.svg").stat().st_size
    assert len(cs.plots.coupling(stored).axes) == 3


@pytest.mark.parametrize("line", ["three.csv", "up.txt", "pair.csv up.txt"])
def test_the_command_asks_for_two_columns(chaosep, line):
    status, _, err = chaosep(line)
    assert (status, "--column" in err) == (2, True)
