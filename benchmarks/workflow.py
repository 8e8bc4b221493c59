"""A sweep of 10,000 recurrence points on one core, against the same calls in a loop."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import yaml

import chaosep as cs
from benchmarks.timing import timed

PEER = "Python loop"
OPTIONS = {"embedding": 3, "delay": 3, "threshold": 0.1}


def through_workflow(count, *options):
    sweep = {"system.r": {"from": 3.5, "to": 4, "count": count}}
    experiment = {"kind": "recurrence", "system": {"kind": "logistic"}, "duration": 1000}
    study = {"experiments": {"route": experiment | {"rqa": OPTIONS, "sweep": sweep}}}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "study.yaml").write_text(yaml.safe_dump(study))
        command = [
            sys.executable,
            "-m",
            "chaosep",
            "run",
            "study.yaml",
            "--",
            "--cores",
            "1",
            *options,
        ]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)


def in_a_loop(count):
    for r in np.linspace(3.5, 4, count):
        cs.rqa(cs.simulate(cs.Logistic(r=r), duration=1000), **OPTIONS)


def run():
    in_a_loop(2)
    start_up, whole = (
        timed(lambda count=count: through_workflow(count))[1] for count in (2, 10_000)
    )
    planning = timed(lambda: through_workflow(10_000, "--dry-run"))[1]
    work = f"10,000 points, less {start_up:.1f} s of start-up (a dry run takes {planning:.1f} s)"
    yield work, whole - start_up, timed(lambda: in_a_loop(10_000))[1], 1 / 1.5
