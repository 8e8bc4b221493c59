"""config/quick.yaml, from a wheel, into a folder with a space in its name."""

import json
import os
import re
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from matplotlib.image import imread
from running import ROOT, call, rules_in

import chaosep as cs
from chaosep.study.layout import STAGES


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quick")
    call([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], ROOT)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return folder


def run(folder, *options):
    study = folder / "site" / "chaosep" / "_workflow" / "config" / "quick.yaml"
    command = [
        sys.executable,
        "-m",
        "chaosep",
        "run",
        study,
        "--out",
        "all results",
        "--",
        *options,
    ]
    return call(command, folder, PYTHONPATH=str(folder / "site"))


@pytest.fixture(scope="module")
def output(folder):
    return run(folder)


@pytest.fixture(scope="module")
def results(folder, output):
    return folder / "all results"


def test_every_rule_runs_with_a_log_and_a_benchmark(output, results):
    rules = set(STAGES) | {
        name
        for file in ROOT.glob("workflow/rules/*.smk")
        for name in re.findall(r"^rule (\w+):", file.read_text(), re.M)
    }
    assert {*rules_in(output), "verdict"} == rules
    assert "_workflow/Snakefile" in output or "_workflow/profiles" in output
    for kind in "logs", "benchmarks":
        assert {path.stem for path in (results / kind).iterdir()} == rules


def test_a_second_run_does_nothing(folder, results):
    assert "Nothing to be done" in run(folder)


def test_the_results_are_the_librarys(results):
    field = cs.simulate(cs.NonlocalCGL(points=256), duration=20000)
    xr.testing.assert_equal(cs.load(results / "ncgl" / "field.nc"), field)
    observed = cs.observe(field.amplitude, points=64)
    xr.testing.assert_allclose(
        cs.load(results / "ncgl" / "ica.nc"), cs.ica(observed, tol=1e-4), atol=1e-3
    )


def test_the_values_are_the_papers(results):
    claims = pd.read_csv(results / "claims.csv", index_col="id")
    assert list(claims) == ["claim", "paper", "measured", "low", "high", "verdict"]
    settled = [
        "lcgl_sech_shape",
        "lcgl_sech_rate",
        "lcgl_asymmetric",
        "ncgl_gaps",
        "ncgl_field_spectrum",
        "ncgl_laminar_exponent",
        "rqa_gaussian_2_entropy",
        "rqa_recovered",
    ]
    assert set(claims.verdict[settled]) == {"pass"}
    assert claims.measured["lcgl_sech_rate"] == pytest.approx(
        cs.load(results / "lcgl" / "summary.nc").sech_rate.item(), rel=1e-4
    )
    assert pd.read_csv(results / "checked" / "claims.csv").verdict.tolist() == ["pass"]
    compared = cs.load(results / "side_by_side" / "summary.nc")
    assert compared.sir[0] > 40 > compared.sir[1]
    turbulence = cs.load(results / "turbulence" / "summary.nc")
    assert (turbulence.defect_rate > 0).values.tolist() == [False, True]
    assert (turbulence.field_min < 0.1).values.tolist() == [False, True]
    route = cs.load(results / "route_to_chaos" / "summary.nc")
    assert route.RR.sel(r=3.5) == pytest.approx(1 / 4, abs=0.01)  # period 4
    assert route.RR.sel(r=3.83) == pytest.approx(1 / 3, abs=0.01)  # period 3
    assert route.Lmax.sel(r=4) < 30


def test_every_dataset_describes_itself(results):
    files = list(results.glob("*/*.nc"))
    assert len(files) == 21
    for file in files:
        with xr.open_dataset(file) as dataset:
            assert (dataset.format_version, dataset.chaosep_version, dataset.attrs["seed"]) == (
                1,
                cs.__version__,
                0,
            )
            assert json.loads(dataset.parameters)
            assert [
                name for name, each in dataset.variables.items() if "long_name" not in each.attrs
            ] == [], file
    steps = json.loads(cs.load(results / "lcgl" / "statistics.nc").parameters)
    assert (steps["simulate"]["duration"], steps["observe"]["points"], steps["ica"]["steps"]) == (
        4000,
        64,
        1500,
    )


def test_the_figures_and_the_report(results):
    page = (results / "report.html").read_text(encoding="utf-8")
    for name in [f"ica_fig{n}" for n in range(1, 7)] + [f"rqa_fig{n}" for n in range(1, 8)]:
        assert (results / "figures" / f"{name}.pdf").read_bytes().startswith(b"%PDF")
        assert np.std(imread(results / "figures" / f"{name}.png")) > 0.05
        assert f'<figure id="{name}">' in page
    assert page.count("<tr id=") == len(pd.read_csv(results / "claims.csv"))
    assert not re.search(r"(src|href)=\"(?!data:)", page)


def test_snakemakes_own_report(folder, results):
    run(folder, "--report", "report.html")
    assert "ica_fig2.png" in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("plots/ica_paper.py", {"ica_figures", "report"}),
        ("plots/sweeps.py", {"plot"}),
        ("study/papers/ica_claims.py", {"claims", "report"}),
        (
            "recurrence/thresholds.py",
            {"rqa", "clear", "summarise", "plot", "scenarios", "rqa_figures", "claims", "report"},
        ),
        (
            "stats/events.py",
            {
                "measure",
                "judge",
                "clear",
                "summarise",
                "publish",
                "plot",
                "ica_figures",
                "claims",
                "report",
            },
        ),
        ("io/columns.py", set()),
    ],
)
def test_editing_code_reruns_what_depends_on_it(folder, results, file, expected):
    path = folder / "site" / "chaosep" / file
    original, times = path.read_bytes(), path.stat()
    try:
        path.write_bytes(original + b"EDITED = True\n")
        assert set(rules_in(run(folder, "--dry-run"))) == expected
    finally:
        path.write_bytes(original)
        os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
