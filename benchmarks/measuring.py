"""Clocks and thread limits for the suites."""

import time
from contextlib import contextmanager

import numba
from threadpoolctl import threadpool_limits


def timed(function, budget=0.8):
    """The result, and the best time of as many calls as fit the budget in seconds."""
    times = []
    while sum(times) < budget and len(times) < 200:
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return result, min(times)


@contextmanager
def threads(count):
    before = numba.get_num_threads()
    numba.set_num_threads(count)
    with threadpool_limits(count):
        yield
    numba.set_num_threads(before)


def readable(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1e3 * seconds:.3g} ms"
