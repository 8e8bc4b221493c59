"""What the Snakefile knows of a study.

Every cluster job evaluates the Snakefile again. Only the main process plans; the others read what
it wrote, so they import nothing heavy and agree with it on the jobs.
"""

import csv
import functools
import json
import math
from pathlib import Path
from typing import Any

import yaml

from chaosep.io.atomic import write_text
from chaosep.study.fingerprints import digest, workflow_root
from chaosep.study.layout import DEFAULT_RESULTS
from chaosep.study.store import read_header

_BASE_MEGABYTES = 800  # the interpreter, the libraries and Numba's compiler
_BASE_MINUTES = 10
_SLOWER_MACHINE = 10
_FAILURES_SHOWN = 10


class Outline:
    """The files of a study. Without a study file or experiments, it is the papers' study."""

    def __init__(self, config: dict[str, Any], study_files: list[Any]) -> None:
        self.study_files = [Path(file) for file in study_files]
        if not study_files and "experiments" not in config:
            default = workflow_root() / "config" / "papers.yaml"
            config = yaml.safe_load(default.read_bytes()) | config
        self.config = json.loads(json.dumps(config, default=str))
        self.results = Path(str(self.config.get("results", DEFAULT_RESULTS))).expanduser()
        self.store = self.results / "store"
        self._path = self.store / "studies" / f"{digest(self.config)}.json"

    def plan(self) -> None:
        """Validate the study and describe its jobs."""
        from chaosep.study.planning import plan
        from chaosep.study.reading import read_study

        for file in self.study_files:
            read_study(file)
        write_text(self._path, json.dumps(plan(self.config, self.study_files)))

    @functools.cached_property
    def _contents(self) -> dict[str, Any]:
        return json.loads(self._path.read_bytes())

    @property
    def experiments(self) -> dict[str, Any]:
        return self._contents["experiments"]

    def description(self, experiment: str) -> Path:
        return self.store / "experiments" / f"{self.experiments[experiment]['plan']}.json"

    def stamp(self, experiment: str) -> Path:
        """Exists while the experiment's folder belongs to the present plan."""
        return self.results / experiment / f".plan-{self.experiments[experiment]['plan']}"

    def inputs_of(self, header: dict[str, Any]) -> list[str]:
        return [str(self.store / file) for file in header["inputs"]]

    def paper_files(self, role: str, *results: str) -> list[Path]:
        return [self.results / self._contents["papers"][role] / f"{name}.nc" for name in results]

    def papers_need(self, resource: str) -> float:
        """The `megabytes` or `seconds` of a job that reads from all of the papers' experiments."""
        names = (self._contents["papers"] or {}).values()
        return sum(read_header(self.description(name))[resource] for name in names)

    def targets(self) -> list[Path]:
        files = [self.results / "report.html"] if self._contents["papers"] else []
        for name, each in self.experiments.items():
            own = ["summary.nc", *(f"{result}.nc" for result in each["published"])]
            own += ["claims.csv"] * each["has_claims"]
            own += [f"figures/{figure}" for figure in each["figures"]]
            files += [self.results / name / file for file in own]
        return files

    def verdict(self) -> Path:
        """Exists once these plans have been carried out without a failed point."""
        return self.store / "studies" / f"{digest(self._contents)}.passed"

    def highlights(self) -> str:
        """Where to look after a run."""
        lines = [
            f"  {self.results / name}: summary.nc, summary.csv, figures"
            for name in self.experiments
        ]
        report = [f"  {self.results / 'report.html'}"] if self._contents["papers"] else []
        return "\n".join(["The results are in", *lines, *report])

    def failures(self) -> str:
        """A message about the failed points of the finished summaries; empty if there are none."""
        lines = []
        for name in self.experiments:
            table = self.results / name / "points.csv"
            if self.stamp(name).exists() and table.exists():
                lines += failures_in(table)
        return "\n".join(lines)


def failures_in(points: Path) -> list[str]:
    """Lines about the failed rows of an experiment's points.csv."""
    with points.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    column = header.index("failed")
    failed = [row for row in rows if row[column] == "True"]
    lines = [
        f"  {', '.join(map('='.join, zip(header, row[:column], strict=False)))}: {row[column + 1]}"
        for row in failed[:_FAILURES_SHOWN]
    ]
    title = f"{points.parent.name}: {len(failed)} of {len(rows)} points failed; see {points}"
    return [title, *lines] if failed else []


def memory(megabytes: float, attempt: int) -> int:
    """What a job asks for, in MB. It doubles with each retry."""
    return math.ceil(_BASE_MEGABYTES + megabytes) * 2 ** (attempt - 1)


def minutes(seconds: float, attempt: int) -> int:
    """The time limit of a job that should take `seconds`. It doubles with each retry."""
    return math.ceil(_BASE_MINUTES + _SLOWER_MACHINE * seconds / 60) * 2 ** (attempt - 1)
