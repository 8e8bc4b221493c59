"""From a study to its jobs, of which those are due whose results are not fresh."""

import atexit
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from chaosep.errors import InputError
from chaosep.parameters import explain
from chaosep.study.batching import Batches
from chaosep.study.expanding import expand
from chaosep.study.inputs import Inputs
from chaosep.study.names import check_names
from chaosep.study.orders import Job
from chaosep.study.outputs import FileOf, folder_jobs, script_code
from chaosep.study.ownership import Folders, presumed_files
from chaosep.study.reading import read_study
from chaosep.study.receipts import STORE, Results
from chaosep.study.schema import Study
from chaosep.study.stages import STAGES
from chaosep.study.tasks import Tasks

VERDICT = f"{STORE}/.run/verdict.txt"


class Plan:
    """A validated study. Only `begin` writes anything."""

    schema = Study

    def __init__(self, config: dict[str, Any], study_files: list[Path]) -> None:
        for file in study_files:
            read_study(file)
        try:
            self.study = self.schema.model_validate(config)
        except ValidationError as error:
            raise InputError(explain(error)) from None
        self.results = Results(Path(self.study.results).expanduser())
        self.inputs = Inputs(study_files, self.results, list(self.study.experiments))
        self.sweeps = {each.name: each for each in expand(config["experiments"], self.inputs)}
        self.tasks = {name: Tasks(sweep, self.inputs) for name, sweep in self.sweeps.items()}
        for name, sweep in self.sweeps.items():
            check_names(sweep, self.tasks[name].points)
        self.jobs: list[Job] = []

        outputs = [file for job in self.folder_jobs(lambda task: "") for file in job.outputs]
        self._folders = Folders(self.results, outputs, self.presumed_files)
        self._protect_inputs()
        self._folders.refuse_others()

    def folder_jobs(self, file_of: FileOf) -> Iterator[Job]:
        """The jobs that write outside the store, each after those that it reads."""
        for name, sweep in self.sweeps.items():
            folders = self.inputs.code_folders
            yield from folder_jobs(sweep, self.tasks[name], file_of, self.results, folders)

    def presumed_files(self, folder: Path) -> set[str]:
        return presumed_files(folder)

    @property
    def targets(self) -> list[str]:
        return self._folders.files

    def _protect_inputs(self) -> None:
        read = {file.path for each in self.tasks.values() for file in each.files if file}
        read |= {*self.inputs.study_files, *self.inputs.tables}
        for file in {*self.targets, *self._folders.ours()}:
            if (path := (self.results.root / file).resolve()) in read:
                raise InputError(
                    f"the study would overwrite its input '{path}'; "
                    "move that file, or choose another results folder"
                )

    def schedule(self, is_forced: Callable[[str], bool], forced_files: set[str]) -> None:
        """Find the jobs, and which are due. `is_forced` says so of a rule."""
        redo = {*filter(is_forced, STAGES), *forced_files}
        self._forgets_checkpoints = "simulate" in redo
        experiments = [(self.sweeps[name], each.points) for name, each in self.tasks.items()]
        self._batches = Batches(experiments, self.results, self.study.batch_seconds, redo)
        self.jobs = list(self._batches.jobs)
        coming = {file for job in self.jobs if job.is_due for file in job.outputs}
        for job in self.folder_jobs(self._batches.file_of):
            job.is_due = (
                is_forced(job.rule)
                or not forced_files.isdisjoint(job.outputs)
                or not coming.isdisjoint(job.input_files)
                or not self._holds(job)
            )
            coming.update(job.outputs if job.is_due else ())
            self.jobs.append(job)
        for job in self.jobs:
            if not job.is_due:  # Snakemake would run it again after an input that was lost
                job.inputs = {
                    name: [file for file in files if file not in coming]
                    for name, files in job.inputs.items()
                }
        if coming or any(self.remarks(name).get("failed") for name in self.sweeps):
            written = [file for job in self.jobs for file in job.outputs]
            details = {"files": written, "experiments": list(self.sweeps)}
            inputs, code = {"targets": self.targets}, script_code("verdict")
            self.jobs.append(Job("verdict", "", "", "the study", inputs, [VERDICT], code, details))

    def _holds(self, job: Job) -> bool:
        key = job.key(self.results)
        return all(self.results.holds(file, key) for file in job.outputs)

    def remarks(self, experiment: str) -> dict[str, Any]:
        return getattr(self.results.receipt(f"{experiment}/summary.nc"), "remarks", {})

    def lock(self) -> None:
        """Take the results folder until this process ends, and cut off the jobs of a killed run."""
        results = self.results
        atexit.register(results.lock().release)
        shutil.rmtree(results.run, ignore_errors=True)
        results.run.mkdir(exist_ok=True)
        atexit.register(shutil.rmtree, results.run, ignore_errors=True)

    def begin(self, **run: Any) -> None:
        """Remove what is outdated, so that even a killed run leaves nothing false; give orders."""
        results = self.results
        self._folders.refuse_others()
        self._folders.clear({file for job in self.jobs if not job.is_due for file in job.outputs})
        for file, receipt in reversed(self._batches.corrections.items()):
            results.record(file, receipt)
        if self._forgets_checkpoints:
            shutil.rmtree(results.checkpoints, ignore_errors=True)
        for stage in STAGES:
            for leftover in (results.store / stage).glob(".*.partial"):
                leftover.unlink(missing_ok=True)
        for file in {file for job in self.jobs if job.is_due for file in job.input_files}:
            path = results.root / file
            if path.exists() and path.stat().st_mtime > time.time():
                path.touch()  # Snakemake refuses an output that seems older than its input
        results.checksums.remember()

        run |= {"id": uuid.uuid4().hex, "folders": list(map(str, self.inputs.code_folders))}
        (results.run / run["id"]).touch()
        for job in self.jobs:
            job.write_order(results, run)
