import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import xarray as xr
from running import CHAOSEP, call, run, write_study

import chaosep as cs

STUDY = """
on a cluster:
  kind: recurrence
  system: {kind: lorenz}
  duration: 20
  sweep: {system.rho: [28, 35], rqa.rate: [0.02, 0.1]}
"""


def obstacle():
    for program in "slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare":
        if not shutil.which(program):
            return f"{program} is not installed"
    if subprocess.run(["unshare", "-nm", "true"], capture_output=True).returncode:
        return "a private network and mount namespace needs root"
    return None


@pytest.fixture(autouse=True)
def slurm():
    if reason := obstacle():
        required = os.environ.get("CHAOSEP_REQUIRE_SLURM")
        (pytest.fail if required else pytest.skip)(f"no SLURM: {reason}")


def run_on_slurm(study, *options, status=0, chaosep=(CHAOSEP,)):
    """The output, and SLURM's own record of each job."""
    cluster = ["unshare", "-nm", "bash", Path(__file__).with_name("one_node_slurm.sh")]
    quickly = ["--slurm-init-seconds-before-status-checks=1", "--seconds-between-status-checks=1"]
    command = [*chaosep, "run", study.name, "--out", "from slurm #1", "--slurm", "--", *quickly]
    output = call([*cluster, *command, *options], study.parent, status)
    return output, (study.parent / "slurm-jobs.txt").read_text().splitlines()


def test_a_sweep_through_slurm_gives_the_local_values(tmp_path):
    study = write_study(tmp_path, STUDY, batch_seconds=0.005)
    run(study)
    (tmp_path / "my env").symlink_to(sys.prefix)
    python = tmp_path / "my env" / Path(sys.executable).relative_to(sys.prefix)
    _, jobs = run_on_slurm(study, chaosep=[python, "-m", "chaosep"])

    local, remote = (tmp_path / name / "on a cluster" for name in ("my results", "from slurm #1"))
    xr.testing.assert_identical(cs.load(remote / "summary.nc"), cs.load(local / "summary.nc"))
    assert (remote / "report.html").read_bytes() == (local / "report.html").read_bytes()
    assert len(jobs) >= 5
    assert all("JobState=COMPLETED" in job and "TimeLimit=11" in job for job in jobs)


GREEDY = """
import time
import numpy as np

def hoard(series):
    size = 1.2e9 if series.state.max() < 0.95 else 1e11
    held = np.ones(int(size / 8))
    time.sleep(4)  # until SLURM has looked
    return held.nbytes
"""


def test_a_job_that_outgrows_its_memory_gets_more_and_a_hopeless_point_is_marked(tmp_path):
    (tmp_path / "mine.py").write_text(GREEDY)
    text = """
"a, b": {kind: simulation, system: {kind: logistic}, duration: 99, skip: [survey, plot, report],
    measure: "mine.py:hoard", sweep: {system.r: [3.6, 4]}}"""
    output, jobs = run_on_slurm(write_study(tmp_path, text), status=1)
    assert "r=4.0: measure: MemoryError" in output
    assert cs.load(tmp_path / "from slurm #1" / "a, b" / "summary.nc").hoard[0] == 1.2e9
    asked = [int(re.search(r"mem=(\d+)M", job)[1]) for job in jobs]
    assert asked[1:] == [asked[1], 2 * asked[1], 4 * asked[1]]
    assert "Exceeded job memory limit" in output


def test_job_arrays_work_with_more_jobs_than_the_profile_allows(tmp_path):
    text = """
e: {kind: simulation, system: {kind: logistic}, duration: 9, skip: [survey, plot, report],
    sweep: {seed: [0, 1, 2]}}"""
    study = write_study(tmp_path, text, batch_seconds=1e-9)
    _, jobs = run_on_slurm(study, "--jobs", "2", "--slurm-array-jobs", "all")
    assert sum("ArrayTaskId" in job for job in jobs) == 3
    assert not cs.load(tmp_path / "from slurm #1" / "e" / "summary.nc").failed.any()
