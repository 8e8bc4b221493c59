import os
import shutil
import subprocess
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


def test_a_sweep_through_slurm_gives_the_local_values(tmp_path):
    if reason := obstacle():
        (pytest.fail if os.environ.get("CHAOSEP_REQUIRE_SLURM") else pytest.skip)(
            f"no SLURM: {reason}"
        )
    study = write_study(tmp_path, STUDY, batch_seconds=0.005)
    run(study, "--until", "summarise")

    cluster = ["unshare", "-nm", "bash", Path(__file__).with_name("one_node_slurm.sh")]
    quickly = [
        "--slurm-init-seconds-before-status-checks",
        "1",
        "--seconds-between-status-checks",
        "1",
    ]
    call(
        [*cluster, CHAOSEP, "run", study.name, "--out", "from slurm", "--slurm", "--", *quickly],
        tmp_path,
    )

    local, remote = (
        cs.load(tmp_path / name / "on a cluster" / "summary.nc")
        for name in ("my results", "from slurm")
    )
    xr.testing.assert_identical(remote, local)
    jobs = (tmp_path / "slurm-jobs.txt").read_text().splitlines()
    assert len(jobs) >= 5
    assert all("JobState=COMPLETED" in job and "TimeLimit=11" in job for job in jobs)
