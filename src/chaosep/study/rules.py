"""What the Snakefile knows of a study.

The plan alone decides what runs. Snakemake is told to force the jobs that are due, and that the
inputs of the others are ancient. Every cluster job evaluates the Snakefile again; it only reads its
order, so it imports nothing heavy and agrees with the run that sent it.
"""

import functools
import json
import math
import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from snakemake.io import ancient

from chaosep.errors import InputError
from chaosep.study.orders import order_path
from chaosep.study.outcome import outcome
from chaosep.study.receipts import DEFAULT_RESULTS, Results, notices

if TYPE_CHECKING:
    from chaosep.study.planning import Plan

_BASE_MEGABYTES = 800  # the interpreter, the libraries and Numba's compiler
_BASE_MINUTES = 10
_SLOWER_MACHINE = 10


class StudyRules:
    """`study.ica` and so on are the jobs of each rule."""

    def __init__(self, workflow: Any, rules: Any, config: Any, planner: Callable[..., "Plan"]):
        self._workflow, self._rules = workflow, rules
        config = json.loads(json.dumps(config, default=str))
        if str(config.get("results")).startswith("file://"):  # how `--out` survives every parser
            config["results"] = unquote(config["results"].removeprefix("file://"))
        self.results = Results(Path(str(config.get("results", DEFAULT_RESULTS))).expanduser())
        _quote_python()
        if workflow.is_main_process:
            try:
                self._plan = planner(config, [Path(file) for file in workflow.configfiles])
            except InputError as error:
                print(f"The study cannot run.\n{error}", file=sys.stderr)
                sys.exit(2)
        # Snakemake cannot send a wildcard with a comma to a cluster.
        self.has_commas = any("," in str(name) for name in config["experiments"])

    def __getattr__(self, rule: str) -> "RuleJobs":
        if rule.startswith("_"):
            raise AttributeError(rule)
        return RuleJobs(self, rule)

    def targets(self, wildcards: Any) -> list[Path]:
        verdict = self._jobs.get(("verdict", ""))
        files = [*self._plan.targets, *(verdict.outputs if verdict else ())]
        return [self.results.root / file for file in files]

    def outcome(self) -> str:
        return outcome(self._plan)

    def job(self, rule: str, name: str) -> dict[str, Any]:
        if not self._workflow.is_main_process:
            with order_path(self.results, rule, name).open("rb") as order:
                return json.loads(order.readline())
        if (job := self._jobs.get((rule, name))) is None:
            raise InputError(f"the study has no job '{name}' of the rule {rule}")
        if job.is_due:
            self._workflow.dag.forcefiles.update(str(self.results.root / f) for f in job.outputs)
        return vars(job)

    @functools.cached_property
    def _jobs(self) -> dict[tuple[str, str], Any]:
        """Found as Snakemake builds its graph: only then is it known if the run is real."""
        workflow, plan = self._workflow, self._plan
        executes = workflow.executor_plugin is not None  # as against --dag, --report and the like
        is_real = executes and not (workflow.dryrun or workflow.touch)
        if is_real:
            plan.lock()
        files = {os.path.relpath(file, self.results.root) for file in workflow.dag.forcefiles}
        plan.schedule(lambda rule: executes and self._is_forced(rule), files)
        if is_real:
            _allow_job_arrays(workflow)
            retries = workflow.execution_settings.retries
            plan.begin(retries=retries, is_on_cluster=not workflow.local_exec)
            workflow.iocache.deactivate()  # it may have seen files that are gone by now
            notices.debug("The run begins.", extra={"plan": plan})
        return {(job.rule, job.name): job for job in plan.jobs}

    def _is_forced(self, rule: str) -> bool:
        """A workflow that imports ours may have renamed the rule, or left it out."""
        forced = self._workflow.dag.forcerules
        return self._rules.has(rule) and getattr(self._rules, rule).rule in forced


class RuleJobs:
    """Functions of the wildcards, for the directives of one rule."""

    def __init__(self, study: StudyRules, rule: str) -> None:
        self._study, self._rule = study, rule

    def _job(self, wildcards: Any) -> dict[str, Any]:
        parts = (wildcards.get(name) for name in ("job", "experiment", "figure", "result"))
        return self._study.job(self._rule, "-".join(filter(None, parts)))

    def reads(self, name: str) -> Callable[[Any], Any]:
        def files(wildcards: Any) -> Any:
            job, root = self._job(wildcards), self._study.results.root
            paths = [str(root / file) for file in job["inputs"].get(name, ())]
            return paths if job["is_due"] else ancient(paths)

        return files

    def order(self, wildcards: Any) -> str:
        return str(order_path(self._study.results, self._rule, self._job(wildcards)["name"]))

    def threads(self, wildcards: Any) -> int:
        return self._job(wildcards)["threads"]

    @property
    def resources(self) -> dict[str, Any]:
        """Memory and time follow from the problem's size, and double with each retry."""

        def memory(wildcards: Any, attempt: int) -> int:
            return math.ceil(_BASE_MEGABYTES + self._job(wildcards)["megabytes"]) << (attempt - 1)

        def minutes(wildcards: Any, attempt: int) -> int:
            expected = _SLOWER_MACHINE * self._job(wildcards)["seconds"] / 60
            return math.ceil(_BASE_MINUTES + expected) << (attempt - 1)

        return {"mem_mb": memory, "runtime": minutes, "attempt": lambda wildcards, attempt: attempt}


def _quote_python() -> None:
    """Snakemake puts this path into commands unquoted. A bare name needs no quotes."""
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([folder, os.environ.get("PATH", "")])


def _allow_job_arrays(workflow: Any) -> None:
    """The SLURM plugin drops an array unless it is handed all ready jobs of the rule at once."""
    if getattr(workflow.executor_settings, "array_jobs", None):
        workflow.global_resources["_nodes"] = sys.maxsize
        workflow.scheduling_settings.max_jobs_per_timespan = None
