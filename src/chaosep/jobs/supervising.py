"""Run a stage's job in a process of its own, so that a point that kills it harms no other."""

import multiprocessing
import resource
import signal
import sys
from typing import Any

from chaosep.errors import ChaosepError
from chaosep.jobs.running import FAILED, Order, explaining, logged

_POLL_SECONDS = 0.25
_SHARE_FOR_DATA = 0.85  # of the memory that a cluster job was given


def supervise(snakemake: Any) -> None:
    """This process stays small, and imports the numerical libraries only after a crash."""
    with logged(snakemake) as order:
        # While Snakemake will try again with more memory, running out of it fails the job.
        attempt = snakemake.resources.attempt
        may_retry = attempt <= order.run["retries"]
        if order.run["is_on_cluster"] and attempt > 1 and not may_retry:
            _limit_memory(snakemake.resources.mem_mb)
        worker = multiprocessing.get_context("fork").Process(target=_work, args=(order, may_retry))
        worker.start()
        try:
            while worker.is_alive():
                order.require_current_run()
                worker.join(_POLL_SECONDS)
        finally:
            worker.kill()
        if worker.exitcode in (0, FAILED):
            sys.exit(worker.exitcode)
        reason = _cause(worker.exitcode or 0)
        if may_retry:
            raise ChaosepError(reason)
        print(f"The job stopped, since {reason}. Each point now runs apart.")
        from chaosep.jobs.computing import compute_apart

        compute_apart(order, reason)


def _work(order: Order, may_retry: bool) -> None:
    with explaining():
        from chaosep.jobs.computing import compute

        compute(order, may_retry)


def _limit_memory(megabytes: int) -> None:
    """The scheduler would end the whole job, where a MemoryError only marks one point."""
    _, most = resource.getrlimit(resource.RLIMIT_DATA)
    limit = int(_SHARE_FOR_DATA * megabytes * 2**20)
    if most == resource.RLIM_INFINITY or limit < most:
        resource.setrlimit(resource.RLIMIT_DATA, (limit, most))


def _cause(status: int) -> str:
    if status == -signal.SIGKILL:
        return "its process was killed, most likely for want of memory"
    return (
        f"its process crashed ({signal.strsignal(-status) if status < 0 else f'status {status}'})"
    )
