"""Long computations: spread over threads, shown on a terminal, stopped by Ctrl-C."""

import _thread
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from types import FrameType
from typing import TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORTH_THREADS = 2e-3  # seconds
_WORTH_SHOWING = 2.0
_FRAGILE = ("numba.core.serialize", "numba.core.typing.typeof", "numba.core.caching", "llvmlite")
_RETRY_SECONDS, _WAKE_SECONDS = 0.01, 0.1


@dataclass(frozen=True)
class Work:
    """A handle that the parts of one computation share. The default is silent and serial."""

    threads: int = 1
    _report: Callable[[float], None] | None = None
    _stop: threading.Event = field(default_factory=threading.Event)

    def done(self, amount: float) -> None:
        """Record progress. In a worker thread, this is also where an interruption takes hold."""
        if self._stop.is_set():
            raise CancelledError
        if self._report:
            self._report(amount)

    def map(
        self, function: Callable[[Item, "Work"], Result], items: Sequence[Item]
    ) -> Iterator[Result]:
        """`function(item, work)` in order. The threads go to the items, or else into each one."""
        if self.threads == 1 or len(items) < self.threads:
            yield from (function(item, self) for item in items)
            return
        serial = replace(self, threads=1)
        pool = ThreadPoolExecutor(self.threads)
        try:
            futures = deque(pool.submit(function, item, serial) for item in items)
            while futures:
                # An endless wait would sleep through a Ctrl-C that was put off, or is on Windows.
                while not futures[0].done():
                    wait([futures[0]], _WAKE_SECONDS)
                yield futures.popleft().result()
        except (Exception, KeyboardInterrupt):
            self._stop.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def working(description: str, total: float, seconds: float) -> Iterator[Work]:
    """A `Work` of `total` units that should take about `seconds` on one of Numba's threads."""
    work = Work(thread_count() if seconds > _WORTH_THREADS else 1)
    with ExitStack() as stack:
        stack.callback(work._stop.set)
        if seconds > _WORTH_THREADS:
            stack.enter_context(_interruptible())
        if seconds > _WORTH_SHOWING and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            task = bar.add_task(description, total=total)
            work = replace(work, _report=lambda amount: bar.advance(task, amount))
        yield work


def thread_count() -> int:
    """Asking Numba would start its pool, after which a forked process cannot use one."""
    try:
        numba.threading_layer()
    except ValueError:
        return numba.config.NUMBA_NUM_THREADS
    return numba.get_num_threads()


@contextmanager
def _interruptible() -> Iterator[None]:
    """Put off Ctrl-C while a kernel calls back into Numba, where an exception can crash it."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        frames = (each for each, _ in traceback.walk_stack(frame))
        if any(each.f_globals.get("__name__", "").startswith(_FRAGILE) for each in frames):
            again = threading.Timer(_RETRY_SECONDS, _thread.interrupt_main)
            again.daemon = True
            again.start()
        else:
            raise KeyboardInterrupt

    is_ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not (is_ours and threading.current_thread() is threading.main_thread()):
        yield
        return
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
