"""Run the workflow as a user would."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import yaml

import chaosep as cs

ROOT = Path(__file__).parents[1]
CHAOSEP = str(Path(sys.executable).with_name("chaosep"))
SNAKEMAKE = [sys.executable, "-m", "snakemake"]


def write_study(folder, text, **top):
    path = folder / "my study.yaml"
    path.write_text(
        yaml.safe_dump(
            {"results": "my results", "experiments": yaml.safe_load(text), **top}, sort_keys=False
        )
    )
    return path


def call(command, folder, status=0, **environment):
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, env=os.environ | environment
    )
    output = done.stdout + done.stderr
    assert done.returncode == status, output
    return output


def run(study, *options, status=0):
    return call([CHAOSEP, "run", study.name, "--", *options], study.parent, status)


def due(study, *options):
    """How many jobs of each rule a run would have."""
    return rules_in(run(study, "--dry-run", *options))


def summary(study, name):
    return cs.load(study.parent / "my results" / name / "summary.nc")


def snapshot(folder):
    """All that lies in a folder, apart from Snakemake's own records."""
    paths = (path for path in folder.rglob("*") if ".snakemake" not in path.parts)
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}


def rewrite(path, contents):
    """Change a file as stealthily as can be: its time stays."""
    before = path.stat()
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def rules_in(output):
    """How often each rule ran, or would run."""
    lines = [line.removeprefix("local") for line in output.splitlines()]
    names = Counter(line[5:-1] for line in lines if line.startswith("rule ") and line.endswith(":"))
    return {name: count for name, count in names.items() if name not in ("all", "verdict")}
