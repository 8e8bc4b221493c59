"""Carry out the calls of a stage's job, and store their results or why they failed."""

import functools
import multiprocessing
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

import xarray as xr

from chaosep.io.bundles import FAILURE, save_bundle
from chaosep.io.netcdf import save, save_chunks
from chaosep.jobs.calling import Attempt, Call, Caller, Outcome, failure
from chaosep.jobs.checkpoints import Checkpoints
from chaosep.jobs.running import Order
from chaosep.study.fingerprints import checksum
from chaosep.study.receipts import Receipt


def compute(order: Order, may_retry: bool) -> None:
    caller, calls = Caller(order, may_retry), order.job.details["calls"]
    finish = _joined if len(calls) > 1 else functools.partial(_streamed, _output(order))
    _store(order, (caller.attempt(call, finish) for call in calls))


def compute_apart(order: Order, crash: str) -> None:
    """After a crash: make the calls in a worker, which is replaced whenever one ends it."""
    calls = order.job.details["calls"]

    def attempts() -> Iterator[Attempt]:
        pool = None
        for call in calls:
            context = multiprocessing.get_context("fork")
            pool = pool or ProcessPoolExecutor(1, context, _start_worker, (order,))
            try:
                yield pool.submit(_attempt_in_worker, call).result()
            except BrokenProcessPool:
                pool = None
                yield failure(order, call, f"{order.job.rule}: {crash}", []), False
        if pool:
            pool.shutdown()

    lone = [(failure(order, calls[0], f"{order.job.rule}: {crash}", []), False)]
    _store(order, attempts() if len(calls) > 1 else lone)


_worker: list["Caller"] = []


def _start_worker(order: Order) -> None:
    _worker.append(Caller(order, may_retry=False))


def _attempt_in_worker(call: Call) -> Attempt:
    return _worker[0].attempt(call, lambda outcome: _joined(outcome).load())


def _output(order: Order) -> Path:
    return order.results.root / order.job.outputs[0]


def _store(order: Order, attempts: Iterable[Attempt]) -> None:
    keys, failures = [], {}
    calls, path = order.job.details["calls"], _output(order)

    def results() -> Iterator[tuple[str, Any]]:
        for (result, lasts), call in zip(attempts, calls, strict=True):
            keys.extend([call["key"]] * lasts)
            if result is not None and FAILURE in result.attrs:
                failures[call["key"]] = result.attrs[FAILURE]
                print(f"{call['point'] or 'The point'} failed in {result.attrs[FAILURE]}")
            yield call["key"], result

    if len(calls) > 1:
        save_bundle(results(), path)
    elif (result := list(results())[0][1]) is not None:  # noqa: RUF015
        save(result, path)
    order.require_unchanged_code()
    remarks = {"serves": order.job.serves, "results": len(calls), "failures": failures}
    remarks["users_code"] = order.job.details["users_code"]
    order.results.record(order.job.outputs[0], Receipt(checksum(path), keys, remarks))
    if order.results.checkpoints.exists():
        for key in keys:
            Checkpoints(order.results.checkpoints / key).remove()


def _joined(outcome: Outcome) -> xr.Dataset:
    pieces = [outcome] if isinstance(outcome, xr.Dataset) else list(outcome)
    if len(pieces) == 1:
        return pieces[0]
    return xr.concat(pieces, "time").assign_attrs(pieces[-1].attrs)


def _streamed(path: Path, outcome: Outcome) -> xr.Dataset | None:
    """The result, unless it comes in pieces, which go straight to the file."""
    if isinstance(outcome, xr.Dataset):
        return outcome
    save_chunks(outcome, path)
    return None
