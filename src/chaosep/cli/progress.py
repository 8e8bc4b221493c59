"""Show a run by experiment and stage, in place of Snakemake's own output."""

import contextlib
import io
import logging
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text
from snakemake.logging import logger as snakemake_logger
from snakemake_interface_logger_plugins.common import LogEvent

from chaosep.study.orders import Job
from chaosep.study.outcome import outcome
from chaosep.study.receipts import notices

_LOG_LINES = 40


@contextlib.contextmanager
def watching() -> Iterator[None]:
    """Hold back Snakemake's output, unless no run begins or nothing else explains a failure."""
    watcher, held = _Watcher(), io.StringIO()
    notices.setLevel(logging.DEBUG)
    notices.addHandler(watcher)
    status: Any = 0
    try:
        with contextlib.redirect_stderr(held):
            yield
    except SystemExit as stop:
        status = stop.code
    finally:
        watcher.display.stop()
    if watcher.is_interrupted:
        watcher.say("Stopped. The same command goes on from here.")
        raise KeyboardInterrupt
    if status == 2 and "The study cannot run" in held.getvalue():
        watcher.say(held.getvalue()[held.getvalue().index("The study cannot run") :].rstrip())
    elif watcher.plan is None or (status and not watcher.failed):
        sys.stderr.write(held.getvalue())
    else:
        if not watcher.jobs_by_id:
            watcher.say("Nothing to be done: every result is up to date.")
        print(outcome(watcher.plan))
    sys.exit(status)


class _Watcher(logging.Handler):
    """Follows the notices of the study and the events of Snakemake."""

    def __init__(self) -> None:
        super().__init__()
        self.plan: Any = None
        self.jobs_by_id: dict[int, Job] = {}
        self.failed: set[int] = set()
        self.is_interrupted = False
        self._by_output: dict[Path, Job] = {}
        self._stages: dict[str, dict[str, list[Job]]] = defaultdict(lambda: defaultdict(list))
        self._states: dict[int, str] = {}  # of the jobs, by their identity
        self._console = Console(file=sys.stderr, highlight=False, soft_wrap=False)
        self.display = Live(
            console=self._console,
            get_renderable=self._table,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    def say(self, words: str) -> None:
        self._console.print(Text(words), soft_wrap=True)

    def emit(self, record: Any) -> None:
        event = getattr(record, "event", None)
        if hasattr(record, "plan"):
            self._begin(record.plan)
        elif record.name == notices.name:
            self.say(record.getMessage())
        elif event == LogEvent.JOB_INFO and record.output:
            if job := self._by_output.get(Path(record.output[0])):
                self.jobs_by_id[record.jobid] = job
                self._states[id(job)] = "running"
        elif event == LogEvent.JOB_FINISHED and record.job_id in self.jobs_by_id:
            self.failed.discard(record.job_id)  # by a retry
            self._finish(self.jobs_by_id[record.job_id])
        elif event == LogEvent.JOB_ERROR and record.jobid in self.jobs_by_id:
            self._fail(self.jobs_by_id[record.jobid], record)
        elif "on user request" in str(record.msg):
            self.is_interrupted = True

    def _begin(self, plan: Any) -> None:
        self.plan = plan
        snakemake_logger.addHandler(
            self
        )  # only now, since Snakemake sets up no logger that has one
        for job in (job for job in plan.jobs if job.is_due):
            self._by_output |= {plan.results.root / file: job for file in job.outputs}
            if job.experiment:
                self._stages[job.experiment][job.rule].append(job)
        if self._stages and self._console.is_terminal:
            self.display.start()

    def _finish(self, job: Job) -> None:
        self._states[id(job)] = "done"
        stage = self._stages.get(job.experiment, {}).get(job.rule, [])
        if stage and not self._console.is_terminal and self._count(stage, "done") == len(stage):
            self.say(f"{job.experiment}: {self._words(job.rule, stage)} done")

    def _fail(self, job: Job, record: Any) -> None:
        self._states[id(job)] = "failed"
        self.failed.add(record.jobid)
        lines = []
        for log in (Path(each) for each in record.log if Path(each).is_file()):
            lines += [f"--- {log}", *log.read_text("utf-8", "replace").splitlines()[-_LOG_LINES:]]
        if job.rule == "verdict" and any(line.startswith("Failed points") for line in lines):
            return  # the outcome lists them
        if self.is_interrupted or "KeyboardInterrupt" in lines:
            return
        title = f"A job failed: {job.rule} for {job.serves}"
        self.say("\n".join([title, *[record.rule_msg] * bool(record.rule_msg), *lines]))

    def _count(self, jobs: list[Job], state: str, weight: str = "") -> float:
        return sum(getattr(job, weight, 1) for job in jobs if self._states.get(id(job)) == state)

    def _words(self, rule: str, jobs: list[Job]) -> str:
        done, total = self._count(jobs, "done", "points"), sum(job.points for job in jobs)
        return f"{rule} {done:,}/{total:,}" if total > 1 else rule

    def _table(self) -> Table:
        table = Table.grid(padding=(0, 2))
        for name, stages in list(self._stages.items()):
            jobs = [job for each in stages.values() for job in each]
            done = self._count(jobs, "done", "seconds") + self._count(jobs, "done")
            total = sum(job.seconds for job in jobs) + len(jobs)
            words = Text()
            for rule, each in stages.items():
                is_done = self._count(each, "done") == len(each)
                style = "green" if is_done else "bold" if self._count(each, "running") else "dim"
                style = "red" if self._count(each, "failed") else style
                words.append(f"{self._words(rule, each)}  ", style)
            table.add_row(Text(name), ProgressBar(total, done + 1e-9, width=16), words)
        return table
