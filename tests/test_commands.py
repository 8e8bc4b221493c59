import json
import os
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from running import CHAOSEP, ROOT, call

import chaosep as cs
from chaosep.cli.main import main

X = cs.simulate(cs.Lorenz(), duration=20).state.values


@pytest.fixture
def chaosep(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(X, columns=["x", r"$\y", "=z"]).to_csv("in.csv", index=False)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["chaosep", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def test_json_has_the_librarys_measures(chaosep):
    status, out, err = chaosep(
        "rqa in.csv --column x --embedding 3 --delay 4 --threshold 5e-9 --json"
    )
    assert (status, json.loads(out)["RR"], json.loads(out)["DET"]) == (0, 0, None)
    assert "1,000 samples" in err
    expected = cs.rqa(X, threshold=[2, 4], norm="max")
    found = json.loads(chaosep("rqa in.csv --trajectory --threshold 2,4 --norm max --json")[1])
    assert found["ENTR"] == expected.ENTR.values.tolist()


def test_results_as_netcdf_csv_and_figures_keep_names_as_text(chaosep):
    assert chaosep("ica in.csv -o a.nc --plot a.pdf")[0] == 0
    np.testing.assert_allclose(cs.load("a.nc").sources, cs.ica(X).sources)
    assert json.loads(cs.load("a.nc").parameters)["read"]["path"] == "in.csv"
    assert chaosep("rqa in.csv -o a.csv --plot a.png")[0] == 0
    assert pd.read_csv("a.csv").channel.tolist() == ["x", r"$\y", "'=z"]


def test_a_gap_in_time_stops_recurrence_analysis_but_not_ica(chaosep):
    pd.DataFrame(X, index=pd.Index(np.r_[0:500, 600:1100], name="time")).to_csv("gap.csv")
    assert "uneven at row 502" in chaosep("rqa gap.csv")[2]
    assert "1 uneven steps ignored" in chaosep("ica gap.csv")[1]


def test_simulate_writes_the_librarys_result(chaosep):
    assert chaosep("simulate local-cgl --c2 -2 --points 64 --duration 5 -o f.nc")[0] == 0
    assert cs.load("f.nc").identical(cs.simulate(cs.LocalCGL(c2=-2, points=64), duration=5))
    assert chaosep("simulate logistic --r 5 -o g.nc")[0] == 1
    assert not Path("g.nc").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rqa nowhere.csv", "nowhere.csv: there is no such file"),
        ("rqa in.csv -o in.csv --force", "is the input"),
        ("rqa in.csv -o old.nc", "--force"),
        ("rqa in.csv -o out.xyz", ".nc or .csv"),
        ("rqa in.csv --embedding 0", "embedding: should be greater"),
        ("rqa in.csv --embeding 2", "--embedding"),
        ("rqa in.csv --column w", "no column 'w'"),
        ("extract in.csv --column x", "in.csv: extraction needs at least two channels"),
        ("simulate lorentz -o a.nc", "did you mean 'lorenz'"),
        ("simulate lorenz --diffusion 1 -o a.nc", "diffusion: unknown key"),
    ],
)
def test_bad_input_is_one_message_and_status_2(chaosep, line, message):
    Path("old.nc").write_text("precious")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = chaosep(line)
    assert (status, out) == (2, "")
    assert message in err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("command", ["", "ica", "rqa", "extract", "run"])
def test_help_has_examples_and_imports_nothing_heavy(tmp_path, command):
    output = call([CHAOSEP, *command.split(), "--help"], tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert f"chaosep {command or 'ica'} " in output
    assert not re.search(r"\| +(numpy|scipy|xarray|numba|matplotlib|pandas)$", output, re.M)


def test_the_walk_throughs_run(tmp_path):
    blocks = re.findall(
        r"```sh\n(.*?)```", (ROOT / "docs" / "your-data.md").read_text(encoding="utf-8"), re.S
    )
    path = f"{Path(CHAOSEP).parent}{os.pathsep}{os.environ['PATH']}"
    climate, series, sensors = (
        call(["bash", "-ec", block], tmp_path, PATH=path) for block in blocks
    )
    assert climate.count("restate the seasonal cycle") == 1
    assert cs.load(tmp_path / "modes.nc").basis.shape == (5, 18, 432)
    assert "column time is taken as time" in series
    assert len(pd.read_csv(tmp_path / "windows.csv")) == 9
    assert "Found 1 source" in sensors
