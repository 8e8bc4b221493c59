"""config/quick.yaml, from a wheel, into a folder with a space in its name."""

import contextlib
import json
import re
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from matplotlib.image import imread
from running import ROOT, call, rewrite, rules_in

import chaosep as cs
from chaosep.study.stages import STAGES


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
        "--verbose",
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


def test_the_rules_run_with_a_log_and_a_benchmark(output, results):
    rules = {
        name
        for file in ROOT.glob("workflow/rules/*.smk")
        for name in re.findall(r"^rule (\w+):", file.read_text(), re.M)
    }
    ran = {*rules_in(output), "verdict"}
    elsewhere = {"complex_field", "pool", "lyapunov", "movie", "estimate", "share", "measure"}
    elsewhere |= {"denoise", "recurrence_network", "diagnose", "coupling"}
    assert rules - ran == {*elsewhere, "flow_maxima"}  # other tests have them
    assert "_workflow/Snakefile" in output
    assert re.search(r"wildcards: job=turbulence_c2~-1.1..-1.5_\w+", output)
    for kind in "logs", "benchmarks":
        assert {path.name for path in (results / kind).iterdir()} == ran
    (log,) = (results / "logs" / "survey").iterdir()
    assert log.read_text().startswith("survey for turbulence: c2=-1.1..-1.5")


def test_the_declared_variables_are_those_of_the_summaries(results):
    declared = {pair for stage in STAGES.values() for pair in stage.variables.items()}
    for file in results.glob("*/summary.nc"):
        for name, each in cs.load(file).drop_vars(["failed", "reason"]).items():
            assert (name, each.long_name) in declared


def test_each_experiment_shows_its_evidence_offline(results):
    pages = {file.parent.name: file.read_text("utf-8") for file in results.glob("*/report.html")}
    assert len(pages) == 7
    for page in pages.values():
        assert page.count('<img src="data:image/png') >= 2
        assert not re.search(r"(src|href)=\"(?!data:)", page)
    assert "Each fit over its data" in pages["lcgl"]
    assert pages["route_to_chaos"].count("<figcaption>The recurrence plot of") == 3
    assert ["<td>sech_rate<td>" in pages[name] for name in ("lcgl", "ncgl", "checked")] == [
        True,
        False,
        False,
    ]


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


FOLDER = {"summarise", "plot", "report"}
PAPERS = {"papers_claims", "papers_report"}


@contextlib.contextmanager
def edited(path, change):
    original = path.read_text(encoding="utf-8")
    try:
        rewrite(path, change(original))
        yield
    finally:
        rewrite(path, original)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("papers/ica_figures.py", {"ica_figures", "papers_report"}),
        ("plots/sweeps.py", {"plot", "report"}),
        ("papers/ica_claims.py", PAPERS),
        ("recurrence/thresholds.py", {"rqa", "scenarios", "rqa_figures", *FOLDER, *PAPERS}),
        ("stats/events.py", {"statistics", "judge", "publish", "ica_figures", *FOLDER, *PAPERS}),
        ("io/layout.py", set()),
    ],
)
def test_editing_code_reruns_what_depends_on_it(folder, results, file, expected):
    with edited(folder / "site" / "chaosep" / file, lambda text: text + "EDITED = True\n"):
        assert set(rules_in(run(folder, "--dry-run"))) == expected


def test_comments_and_docstrings_rerun_nothing(folder, results):
    def remark(text):
        return "# A remark.\n\n" + text.replace("A failure whose", "An error whose")

    with edited(folder / "site" / "chaosep" / "errors.py", remark):
        assert "Nothing to be done" in run(folder, "--dry-run")


def test_a_kernel_follows_the_constants_that_it_imports(folder, results):
    program = (
        "import chaosep as cs; print(cs.simulate(cs.LocalCGL(), duration=1).phase[0, 0].item())"
    )

    def phase(**environment):
        return call(
            [sys.executable, "-c", program], folder, PYTHONPATH=str(folder / "site"), **environment
        )

    before = phase()
    stencils = folder / "site" / "chaosep" / "systems" / "stencils.py"
    with edited(stencils, lambda text: text.replace("[2 * weight / k", "[2.1 * weight / k")):
        assert before != phase() == phase(NUMBA_CACHE_DIR=str(folder / "empty cache"))
