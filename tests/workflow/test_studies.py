import json
import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from running import CHAOSEP, SNAKEMAKE, call, due, rules_in, run, summary, write_study

import chaosep as cs

ROUTE = """
route:
  kind: recurrence
  system: {kind: logistic}
  duration: 300
  rqa: {embedding: 1}
  sweep: {system.r: %s, rqa.threshold: [0.01, 5e-2], seed: [0, 1]}
"""
HOLES = """
holes:
  kind: decomposition
  system: {kind: local_cgl, points: 256, diffusion: 8e-4}
  duration: 1500
  observe: {points: 32}
  sweep: {ica.tol: %s}
"""


def computed(study, stage):
    """The number of tasks in each finished job of a stage."""
    receipts = (study.parent / "my results" / "store" / stage).glob("*.json")
    return sorted(len(json.loads(file.read_bytes())["keys"]) for file in receipts)


def test_a_sweep_grows_shrinks_and_matches_direct_calls(tmp_path):
    study = write_study(tmp_path, ROUTE % "[3.6, 4]")
    run(study)
    assert (computed(study, "simulate"), computed(study, "rqa")) == ([4], [8])
    run(write_study(tmp_path, ROUTE % "[3.6, 3.8, 4]"))
    assert (computed(study, "simulate"), computed(study, "rqa")) == ([2, 4], [4, 8])

    found, folder = summary(study, "route"), tmp_path / "my results" / "route"
    assert dict(found.sizes) == {"r": 3, "threshold": 2, "seed": 2}
    table = pd.read_csv(folder / "summary.csv")
    for row in table.itertuples():
        point = {"r": row.r, "threshold": row.threshold, "seed": row.seed}
        series = cs.simulate(cs.Logistic(r=row.r), duration=300, seed=row.seed)
        direct = cs.rqa(series, embedding=1, threshold=row.threshold)
        assert found.ENTR.sel(point) == direct.ENTR == pytest.approx(row.ENTR)
        xr.testing.assert_equal(cs.open_point(folder, "series", **point), series)
    assert {path.name for path in folder.glob("figures/*.png")} == {
        "curves.png",
        "maps.png",
        "bifurcation.png",
    }
    assert f"numpy=={np.__version__}" in (folder / "versions.txt").read_text()

    # Going back computes nothing, and leaves nothing of the larger sweep behind.
    assert due(write_study(tmp_path, ROUTE % "[3.6, 4]")) == {
        "summarise": 1,
        "plot": 3,
        "report": 1,
    }
    run(study)
    xr.testing.assert_equal(summary(study, "route"), found.sel(r=[3.6, 4]))


def test_values_depend_neither_on_cores_nor_on_batching(tmp_path):
    found = []
    for cores, seconds in ("1", 100), ("2", 1e-9):
        (tmp_path / cores).mkdir()
        study = write_study(tmp_path / cores, HOLES % "[1e-3, 1e-4]", batch_seconds=seconds)
        run(study, "--cores", cores, "--until", "summarise")
        found.append((computed(study, "ica"), summary(study, "holes")))
        assert computed(study, "simulate") == [1]
        assert cs.load(next(study.parent.glob("*/store/simulate/*.nc"))).sizes == {
            "time": 1500,
            "x": 32,
        }
    assert [jobs for jobs, _ in found] == [[2], [1, 1]]
    xr.testing.assert_identical(found[0][1], found[1][1])


def test_a_diverging_point_is_marked_and_the_others_are_kept(tmp_path):
    study = write_study(tmp_path, ROUTE % "[3.9, 4.5]")
    for output in run(study, status=1), run(study, status=1):
        assert "route: 4 of 8 points failed" in output[-2500:]
        assert "r=4.5, threshold=0.01, seed=0: simulate: Logistic(r=4.5) diverged" in output
    assert due(study) == {}
    found = summary(study, "route")
    np.testing.assert_array_equal(found.failed, found.DET.isnull())
    assert found.failed.all(["threshold", "seed"]).values.tolist() == [False, True]
    assert (tmp_path / "my results" / "route" / "figures" / "maps.png").exists()
    with pytest.raises(cs.InputError, match="diverged"):
        cs.open_point(tmp_path / "my results" / "route", "rqa", r=4.5, threshold=0.01, seed=0)


def test_a_lone_simulation_that_blows_up_leaves_no_result(tmp_path):
    study = write_study(
        tmp_path, "bad: {kind: recurrence, system: {kind: henon, a: 3}, duration: 99}"
    )
    assert "diverged" in run(study, status=1)
    assert not list(tmp_path.glob("*/bad/*.nc"))


def test_a_typing_mistake_stops_the_run(tmp_path):
    output = run(write_study(tmp_path, (ROUTE % "[4]").replace("embedding", "embeding")), status=2)
    assert "experiments.route.rqa.embeding: unknown key; did you mean 'embedding'?" in output
    assert "Traceback" not in output
    assert not (tmp_path / "my results").exists()


def test_a_users_file_is_followed_by_its_contents(tmp_path):
    def write(seed):
        values = np.random.default_rng(seed).laplace(size=(3, 4, 300))
        values[0, 0] = np.nan
        coords = {"lat": [0, 1, 2], "lon": [5, 6, 7, 8], "time": pd.date_range("2000", periods=300)}
        xr.DataArray(values, coords, name="sst").to_netcdf(tmp_path / "my data.nc")
        os.utime(tmp_path / "my data.nc", (0, 0))

    study = write_study(
        tmp_path, "my ocean: {kind: decomposition, data: {path: my data.nc}, ica: {components: 3}}"
    )
    for seed in 0, 1:
        write(seed)
        run(study)
        expected = cs.ica(xr.load_dataarray(tmp_path / "my data.nc"), components=3)
        xr.testing.assert_allclose(
            cs.load(tmp_path / "my results" / "my ocean" / "ica.nc"), expected, atol=1e-4
        )
    (tmp_path / "my data.nc").touch()
    assert "Nothing to be done" in run(study)


LONG = """
long:
  kind: recurrence
  system: {kind: nonlocal_cgl}
  duration: 4000
  keep_field: true
  observe: {points: 2}
  rqa: {embedding: 2, delay: 1}
"""


@pytest.mark.parametrize("fault", ["kill", "full disk"])
def test_the_same_command_finishes_an_interrupted_study(tmp_path, fault):
    study = write_study(tmp_path, LONG)
    command = [CHAOSEP, "run", study.name]
    if fault == "kill":
        with subprocess.Popen(
            command, cwd=tmp_path, start_new_session=True, stderr=subprocess.DEVNULL
        ) as process:
            while not list(tmp_path.glob("*/store/simulate/.*.nc.*.partial")):
                assert process.poll() is None
                time.sleep(0.01)
            os.killpg(process.pid, signal.SIGKILL)
    else:
        call(["bash", "-c", 'ulimit -f 20000 && exec "$@"', "-", *command], tmp_path, status=1)
    assert not list(tmp_path.rglob("*.nc"))

    run(study)
    field = cs.simulate(cs.NonlocalCGL(), duration=4000)
    expected = cs.rqa(cs.observe(field, points=2), embedding=2, delay=1)
    xr.testing.assert_equal(summary(study, "long").DET, expected.DET)
    assert not list(tmp_path.rglob("*.partial"))


def test_streaming_needs_no_more_memory_for_ten_times_the_duration(tmp_path):
    program = """
import resource, sys, chaosep as cs
from chaosep.io.netcdf import save_chunks
save_chunks(cs.simulate_chunks(cs.LocalCGL(), duration=int(sys.argv[1])), "field.nc")
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
    _, short, long = (
        int(call([sys.executable, "-c", program, n], tmp_path).split()[-1])
        for n in ("1", "1500", "15000")
    )
    assert long < 1.1 * short


MODULE = """
configfile: "my study.yaml"

rule all:
    input: "my results/route/rows.txt"

module chaosep:
    snakefile: str(workflow_root() / "Snakefile")
    config: config

use rule * from chaosep as chaosep_*

rule mine:
    input: "my results/route/summary.csv"
    output: "my results/route/rows.txt"
    shell: "wc -l < {input:q} > {output:q}"
"""


def test_another_workflow_imports_ours_and_keeps_its_default_target(tmp_path):
    (tmp_path / "Snakefile").write_text(
        "from chaosep.study.fingerprints import workflow_root" + MODULE
    )
    for values, rows in ("[4]", 5), ("[3.9, 4]", 9):
        write_study(tmp_path, ROUTE % values)
        shutil.rmtree(tmp_path / ".snakemake", ignore_errors=True)
        assert "chaosep_plot" not in call([*SNAKEMAKE, "--cores", "2"], tmp_path)
        assert int((tmp_path / "my results" / "route" / "rows.txt").read_text()) == rows
    assert "Nothing to be done" in call([*SNAKEMAKE, "--cores", "2"], tmp_path)
    forced = call([*SNAKEMAKE, "--dry-run", "--forcerun", "chaosep_rqa"], tmp_path)
    assert rules_in(forced) == {
        "chaosep_rqa": 1,
        "chaosep_summarise": 1,
        "mine": 1,
    }


def test_a_simulation_is_measured_as_a_whole_whatever_is_observed(tmp_path):
    study = write_study(
        tmp_path,
        """
coarse: &whole
  kind: simulation
  system: {kind: local_cgl, points: 256, diffusion: 2e-4}
  duration: 700
  transient: 50
  skip: [plot, report]
  sweep: {seed: [0]}
sparse: {<<: *whole, observe: {points: 16}}
kept: {<<: *whole, observe: {points: 16}, keep_field: true}
""",
    )
    run(study)
    field = cs.simulate(cs.LocalCGL(points=256, diffusion=2e-4), duration=700, transient=50)
    amplitude, rate = field.amplitude.values, float(cs.stats.defects(field).rate)
    assert rate > 0
    for name in "coarse", "sparse", "kept":
        found = summary(study, name).isel(seed=0)
        assert [found.field_mean, found.field_std, found.field_min, found.defect_rate] == (
            pytest.approx([amplitude.mean(), amplitude.std(), amplitude.min(), rate], rel=1e-12)
        )
    cut, kept = (
        cs.open_point(tmp_path / "my results" / name, "observed") for name in ("sparse", "kept")
    )
    xr.testing.assert_identical(cut, kept)


def test_the_complex_field_is_decomposed(tmp_path):
    text = """
w: {kind: decomposition, system: {kind: local_cgl}, duration: 300, observe: {points: 8},
    with_phase: true, ica: {steps: 20}, skip: [whiten, pca]}"""
    run(write_study(tmp_path, text))
    field = cs.observe(cs.simulate(cs.LocalCGL(), duration=300), points=8)
    expected = cs.ica(field.amplitude * np.exp(1j * field.phase), steps=20)
    xr.testing.assert_allclose(
        cs.load(tmp_path / "my results" / "w" / "ica.nc"), expected, atol=1e-4
    )


def test_a_cluster_job_imports_nothing_heavy(tmp_path):
    program = "import sys, chaosep.study.rules, chaosep.jobs.supervising,"
    program += " chaosep.cli.main; print(*sys.modules)"
    loaded = set(call([sys.executable, "-c", program], tmp_path).split())
    assert not loaded & {"numpy", "scipy", "xarray", "numba", "matplotlib", "pandas", "pydantic"}
