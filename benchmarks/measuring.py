"""The time and the peak memory of a call or of a process. Memory is measured on Linux only."""

import ctypes
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numba
from threadpoolctl import threadpool_limits

_BUDGET, _MOST_CALLS = 0.5, 200  # seconds for the repeats of a call
_COMMAND_BUDGET = 3
_IS_LINUX = sys.platform == "linux"

# A child starts with its parent's peak memory, so a small process stands in between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak, file=sys.stderr)
sys.exit(status)
"""


@dataclass
class Measurement:
    result: Any
    seconds: float
    megabytes: float


@dataclass
class Command:
    """`python ARGUMENTS` in a new folder. `read(output, folder)` gives its result."""

    arguments: list[Any]
    read: Any = lambda output, _: output
    is_first: bool = False  # with nothing compiled yet
    environment: dict[str, str] = field(default_factory=dict)

    def run(self):
        limits = dict.fromkeys(
            ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"),
            str(numba.get_num_threads()),
        )
        with tempfile.TemporaryDirectory() as folder:
            cache = {"NUMBA_CACHE_DIR": folder} if self.is_first else {}
            done = subprocess.run(
                [sys.executable, "-Sc", _LAUNCHER, sys.executable, *map(str, self.arguments)],
                cwd=folder,
                env=os.environ | limits | cache | self.environment,
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, done.stderr
            seconds, kilobytes = map(float, done.stderr.split()[-2:])
            peak = kilobytes / 1e3 if _IS_LINUX else math.nan
            return Measurement(self.read(done.stdout, Path(folder)), seconds, peak)


def measure(work):
    """The best time of the repeats that fit the budget, with the memory of the first."""
    if isinstance(work, Command):
        runs = [work.run()]
        while sum(run.seconds for run in runs) < _COMMAND_BUDGET:
            runs.append(work.run())
        return min(runs, key=lambda run: run.seconds)

    before = _reset_peak()
    times = []
    while sum(times) < _BUDGET * (1 if len(times) > 2 else 6) and len(times) < _MOST_CALLS:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if len(times) == 1:
            first = Measurement(result, math.nan, _peak() - before)
        del result
    first.seconds = min(times)
    return first


def _reset_peak():
    if _IS_LINUX:
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
    return _peak()


def _peak():
    if not _IS_LINUX:
        return math.nan
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1e3


@contextmanager
def threads(count):
    before = numba.get_num_threads()
    numba.set_num_threads(min(count, numba.config.NUMBA_NUM_THREADS))
    with threadpool_limits(count):
        yield
    numba.set_num_threads(before)
