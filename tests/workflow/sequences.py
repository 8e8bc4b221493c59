"""A study's life as a random sequence of edits, moves, kills and damage.

After each run with status 0, every experiment's folder must equal that of a run from nothing.
`python tests/workflow/sequences.py FIRST LAST FOLDER` plays many; the tests play a few.
"""

import contextlib
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
import yaml

sys.path.insert(0, str(Path(__file__).parents[1]))
from running import CHAOSEP, ROOT, SNAKEMAKE, call, rewrite, snapshot

import chaosep as cs

CODE = """import chaosep as cs
from helper import GAIN
{comment}
class Tent(cs.Map):
    slope: float = 1.9
    variables, start, spread = ("x",), (0.4,), 0.1

    @staticmethod
    def equation(state, constants, out):
        out[0] = GAIN * constants[0] * min(state[0], 1 - state[0])

def peak(series):
    return {power} * float(series.state.max())
"""
CHOICES = {
    "slopes": [[1.7, 1.9], [1.7, 1.8, 1.9], [1.9]],
    "gain": ["0.98", "0.99"],
    "power": [1, 2],
    "comment": ["", "# a remark"],
    "data": [0, 1],
    "files": [2, 3],
    "keep_field": [True, False],
    "duration": [200, 300],
    "continuation": [None, "slope"],
    "figures": [False, False, True],
}
# The choices that each experiment's results depend on.
DEPENDS = {
    "own": ["slopes", "gain", "power", "duration", "continuation", "figures"],
    "cohort": ["data", "files", "figures"],
    "lone": ["keep_field", "duration", "figures"],
}


def experiment(name, state):
    sections = {
        "own": {
            "kind": "recurrence",
            "system": {"kind": "mine.py:Tent"},
            "duration": state["duration"],
            "continuation": state["continuation"],
            "rqa": {"embedding": 1, "threshold": 0.05},
            "measure": ["mine.py:peak"],
            "sweep": {"system.slope": state["slopes"]},
        },
        "cohort": {"kind": "recurrence", "data": {"path": "records/*.txt"}},
        "lone": {
            "kind": "simulation",
            "system": {"kind": "local_cgl", "points": 64},
            "duration": state["duration"] // 10,
            "transient": 20,
            "keep_field": state["keep_field"],
        },
    }
    return sections[name] | {"skip": [] if state["figures"] else ["plot", "report"]}


def write_project(folder, names, state):
    """Files that change keep their times."""
    (folder / "records").mkdir(parents=True, exist_ok=True)
    study = {"experiments": {name: experiment(name, state) for name in names}}
    files = {
        "study.yaml": yaml.safe_dump(study),
        "mine.py": CODE.format(**state),
        "helper.py": f"GAIN = {state['gain']}\n",
    }
    for k in range(max(CHOICES["files"])):
        values = np.sin((0.3 + 0.1 * k + 0.05 * state["data"] * (k == 1)) * np.arange(200 + 50 * k))
        files[f"records/{k}.txt"] = "\n".join(f"{value:+.5f}" for value in values)
    for name, text in files.items():
        rewrite(folder / name, text) if (folder / name).exists() else (folder / name).write_text(
            text
        )
    for k in range(state["files"], max(CHOICES["files"])):
        (folder / "records" / f"{k}.txt").unlink()


def from_nothing(name, state, references):
    """The experiment's folder after one run in a new place. They are kept for other sequences."""
    label = json.dumps([state[key] for key in DEPENDS[name]]).translate(dict.fromkeys(b'[] "'))
    project = references / f"{name}_{label}"
    if not project.exists():
        draft = references / f"draft_{os.getpid()}"
        write_project(draft, [name], state)
        call([CHAOSEP, "run", "study.yaml"], draft)
        try:
            draft.rename(project)
        except OSError:  # another process was quicker
            shutil.rmtree(draft)
    return project / "results" / name


def assert_same_folder(found, expected, users_files):
    def listing(folder):
        return {path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir()}

    assert listing(found) - {Path(name) for name in users_files} == listing(expected)
    for file in listing(expected):
        if file.suffix == ".nc":
            xr.testing.assert_identical(cs.load(found / file), cs.load(expected / file))
        elif file.name == "points.csv":  # which file of the store has a point may differ
            ours, theirs = (
                pd.read_csv(each / file).filter(regex="(?<!_file)$") for each in (found, expected)
            )
            pd.testing.assert_frame_equal(ours, theirs)
        elif file.parts[0] != ".receipts":
            assert (found / file).read_bytes() == (expected / file).read_bytes(), file
    ours, theirs = cs.Points(found), cs.Points(expected)
    for row in range(cs.load(expected / "summary.nc").failed.size):
        for result in theirs.results:
            with ours.in_row(row, result) as one, theirs.in_row(row, result) as other:
                xr.testing.assert_identical(one, other)


class Life:
    """Each method whose name starts with `do_` is something that may happen."""

    def __init__(self, seed, folder, references):
        self.random, self.references = random.Random(seed), references
        self.project, self.out = folder / "project 0", "results"
        self.names = self.random.sample(list(DEPENDS), self.random.choice([1, 1, 2]))
        self.state = {key: self.random.choice(values) for key, values in CHOICES.items()}
        self.notes = set()
        self.story, self.orphans = [], []
        write_project(self.project, self.names, self.state)

    @property
    def results(self):
        return self.project / self.out

    def command(self, *options, study="study.yaml"):
        return [CHAOSEP, "run", study, "--out", self.out, *options]

    def snakemake(self, *options, study="study.yaml"):
        files = ["--snakefile", ROOT / "Snakefile", "--configfile", self.project / study]
        return [*SNAKEMAKE, "--cores", "2", *options, *files, "--config", f"results={self.results}"]

    def any_path(self):
        """Half of them in the experiments' folders, which the store would outnumber."""
        roots = self.random.choice([self.names, ["store"]])
        paths = [
            path
            for root in roots
            for path in [self.results / root, *(self.results / root).rglob("*")]
        ]
        paths = sorted(path for path in paths if path.exists() and path.name != "notes.txt")
        path = self.random.choice(paths) if paths else None
        self.story.append(str(path))
        return path

    def do_edit(self):
        key = self.random.choice([*DEPENDS[self.random.choice(self.names)], "comment"])
        self.state[key] = self.random.choice([v for v in CHOICES[key] if v != self.state[key]])
        self.story.append(f"{key} = {self.state[key]}")
        write_project(self.project, self.names, self.state)

    def do_move(self):
        if self.random.random() < 0.5 and self.results.exists():
            self.out = self.results.rename(self.project / f"{self.out} moved").name
        else:
            self.project = self.project.rename(self.project.with_name(f"project {len(self.story)}"))

    def do_copy(self):
        """In no order of age, with links followed or not, and without Snakemake's records."""
        self.end_orphans()
        copy = self.project.with_name(f"project {len(self.story)}")
        keep_links = self.random.random() < 0.5
        with contextlib.suppress(shutil.Error):  # a link may dangle
            shutil.copytree(self.project, copy, keep_links, shutil.ignore_patterns(".snakemake"))
        for path in sorted(copy.rglob("*")):
            os.utime(path, (0, time.time() + self.random.uniform(-1e6, 1e6)), follow_symlinks=False)
        self.project = copy

    def do_delete(self):
        if path := self.any_path():
            self.notes.discard(path.name)
            shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(
                missing_ok=True
            )

    def do_damage(self):
        if (path := self.any_path()) and path.is_file() and (contents := path.read_bytes()):
            k = self.random.randrange(len(contents))
            flipped = contents[:k] + bytes([contents[k] ^ 1]) + contents[k + 1 :]
            rewrite(path, self.random.choice([b"", contents[:k], flipped]))

    def do_kill(self):
        """All processes, or only the first, whose jobs then live on."""
        self.do_edit()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(
            self.command(), cwd=self.project, start_new_session=True, **quiet
        )
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(self.random.uniform(0.5, 5))
        if process.poll() is None:
            self.random.choice([os.killpg, os.kill])(process.pid, signal.SIGKILL)
            self.orphans.append(process)

    def end_orphans(self):
        for process in self.orphans:  # not yet waited for, so their ids are still theirs
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self.orphans = []

    def other_study(self, same_name):
        name = self.random.choice(self.names)
        state = self.state | {
            key: self.random.choice(CHOICES[key]) for key in ("slopes", "keep_field")
        }
        section = {name if same_name else "other": experiment(name, state)}
        (self.project / "other.yaml").write_text(yaml.safe_dump({"experiments": section}))

    def do_second_study(self):
        self.other_study(same_name=self.random.random() < 0.5)
        if self.attempt(self.command(study="other.yaml")) and self.random.random() < 0.5:
            call(self.snakemake("--delete-all-output", study="other.yaml"), self.project)

    def do_two_at_once(self):
        self.other_study(same_name=False)
        shutil.rmtree(self.results / "store", ignore_errors=True)
        with subprocess.Popen(
            self.command(study="other.yaml"),
            cwd=self.project,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as other:
            self.check()
            output = other.communicate()[0]
        assert other.returncode == 0, output

    def do_clean(self):
        subprocess.run([CHAOSEP, "clean", self.out], cwd=self.project, capture_output=True)

    def do_dry_run(self):
        self.do_edit()
        self.end_orphans()
        before = snapshot(self.project)
        self.attempt(self.command("--", "--dry-run"))
        assert snapshot(self.project) == before

    def do_redo(self):
        self.attempt(self.command("--redo", self.random.choice(["simulate", "rqa", "summarise"])))

    def do_leave_a_note(self):
        if (self.results / (name := self.random.choice(self.names))).is_dir():
            (self.results / name / "notes.txt").write_text("mine")
            self.notes.add(name)

    def attempt(self, command, folder=None):
        """A folder that has lost every sign of being ours is refused; nothing else may fail."""
        done = subprocess.run(command, cwd=folder or self.project, capture_output=True, text=True)
        is_refused = done.returncode == 2 and "which chaosep did not write" in done.stderr
        assert is_refused or done.returncode == 0, done.stdout + done.stderr
        assert not is_refused or any(".receipts" in line for line in self.story), done.stderr
        return not is_refused

    def check(self):
        is_plain = self.random.random() < 0.4
        run = (self.snakemake(), self.project.parent) if is_plain else (self.command(),)
        self.story.append("snakemake" if is_plain else "chaosep run")
        if not self.attempt(*run):
            self.story.append("refused")
            for name in self.names:
                shutil.rmtree(self.results / name, ignore_errors=True)
            self.notes = set()
            assert self.attempt(*run)
        for name in self.names:
            expected = from_nothing(name, self.state, self.references)
            assert_same_folder(self.results / name, expected, ["notes.txt"])
        assert all((self.results / name / "notes.txt").read_text() == "mine" for name in self.notes)

    def play(self, rounds):
        events = [name for name in vars(Life) if name.startswith("do_")]
        events += 2 * ["do_edit", "do_delete", "do_damage", "do_kill"]
        try:
            self.do_kill() if self.random.random() < 0.3 else self.check()
            for _ in range(rounds):
                for event in self.random.choices(events, k=self.random.randint(1, 3)):
                    self.story.append(event)
                    getattr(self, event)()
                self.check()
        except BaseException as error:
            error.add_note("\n".join(self.story))
            raise
        finally:
            self.end_orphans()


if __name__ == "__main__":
    import traceback

    first, last, scratch = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]).resolve()
    failed = []
    for seed in range(first, last + 1):
        life = Life(seed, scratch / str(seed), scratch / "references")
        try:
            life.play(rounds=2)
            shutil.rmtree(scratch / str(seed))
            print(seed, "ok", *(line for line in life.story if line.startswith(("do_", "refused"))))
        except Exception:
            failed.append(seed)
            print(seed, "FAILED", traceback.format_exc())
    sys.exit(f"failed: {failed}" if failed else 0)
