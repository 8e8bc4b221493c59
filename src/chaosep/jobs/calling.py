"""Make one call of a stage: gather its inputs, and blame any error on its point."""

import functools
import json
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import xarray as xr

from chaosep.code.loading import explained, is_users, load, users_line
from chaosep.code.meaning import code_of
from chaosep.errors import ChaosepError, InputError
from chaosep.io.bundles import FAILURE, OPEN_BUNDLES, Bundle
from chaosep.jobs.checkpoints import Checkpoints
from chaosep.jobs.running import Order
from chaosep.provenance import provenance, with_lineage
from chaosep.study.fingerprints import checksum
from chaosep.study.spans import samples_of

Call = dict[str, Any]
Outcome = xr.Dataset | Iterator[xr.Dataset]
# A result, and whether it lasts. A failure that chance may have caused is tried again next time.
Attempt = tuple[xr.Dataset | None, bool]


class PointFailed(Exception):
    def __init__(self, reason: str, lasts: bool) -> None:
        self.reason, self.lasts = reason, lasts


def failure(order: Order, call: Call, reason: str, earlier: list[Any]) -> xr.Dataset:
    attrs = provenance(order.job.rule, call["options"], call["options"].get("seed"))
    return xr.Dataset(attrs=with_lineage(attrs | {FAILURE: reason}, earlier))


class Caller:
    def __init__(self, order: Order, may_retry: bool) -> None:
        self._order, self._may_retry = order, may_retry
        details, results = order.job.details, order.results
        loads = {name: load(each, order.folders) for name, each in details["loads"].items()}
        self._function = functools.partial(load(details["function"]), **loads)
        self._users_code = [
            provenance(name, {"name": each, "digest": code_of((each,), order.folders).digest})
            for name, each in details["loads"].items()
            if is_users(each)
        ]
        self._bundle = functools.lru_cache(OPEN_BUNDLES)(lambda file: Bundle(results.root / file))
        self._lasting = functools.cache(
            lambda file: set(getattr(results.receipt(file), "keys", ()))
        )
        self._users_file = functools.lru_cache(1)(self._read)
        places = (place for call in details["calls"] for place in call["inputs"].values())
        self._own_file = order.job.outputs[0]
        self._awaited = {place["key"] for place in places if place.get("file") == self._own_file}
        self._passed_on: dict[str, Attempt] = {}

    def attempt(self, call: Call, finish: Callable[[Outcome], Any]) -> Attempt:
        """`finish(outcome)`, or an empty result that records a failure here or upstream."""
        result, lasts = self._attempt(call, finish)
        if call["key"] in self._awaited:  # by the next point of a chain
            self._passed_on[call["key"]] = result, lasts
        return result, lasts

    def _attempt(self, call: Call, finish: Callable[[Outcome], Any]) -> Attempt:
        lasts = all(self._lasts(place) for place in call["inputs"].values() if "file" in place)
        earlier = list(self._users_code)
        try:
            inputs, pooled = self._inputs(call)
            earlier[:0] = [each.attrs for name, each in inputs.items() if name != "before"]
            shared = {name: each.item() for name, each in inputs.pop("shared", {}).items()}
            needed = [inputs.pop(name) for name in self._order.job.details["needs"]]
            given = {**inputs, **pooled, **call["options"], **shared}

            def outcome(**more: Any) -> Any:
                with self._marking(self._order.job.rule):
                    found = self._function(*needed, **given, **more)
                is_whole = isinstance(found, xr.Dataset)
                return _descended(found, earlier) if is_whole else self._pieces(found, earlier)

            if self._order.job.rule != "simulate":
                return finish(outcome()), lasts
            head = self._stored(call["head"]) if "head" in call else None
            head = None if head is None or FAILURE in head.attrs else head
            checkpoints = Checkpoints(self._order.results.checkpoints / call["key"])
            return finish(checkpoints.going_on(outcome, head, samples_of(call["key"]))), lasts
        except PointFailed as failed:
            return failure(self._order, call, failed.reason, earlier), lasts and failed.lasts

    def _lasts(self, place: dict[str, str]) -> bool:
        if place["file"] == self._own_file:
            return self._passed_on.get(place["key"], (None, False))[1]
        return place["key"] in self._lasting(place["file"])

    def _stored(self, place: dict[str, str]) -> xr.Dataset:
        if place["file"] != self._own_file:
            return self._bundle(place["file"])[place["key"]]
        result, _ = self._passed_on.pop(place["key"], (None, False))
        if result is None:
            raise PointFailed("simulate: the point before it was lost in a crash", lasts=False)
        return result

    def _inputs(self, call: Call) -> tuple[dict[str, Any], dict[str, list[xr.Dataset]]]:
        """Inputs named like `name/0` are pooled in a list, without those that failed."""
        dataset: Any
        inputs: dict[str, Any] = {}
        pooled: dict[str, list[xr.Dataset]] = {}
        for name, place in call["inputs"].items():
            if "file" in place:
                dataset = self._stored(place)
            else:
                dataset = self._users_file(json.dumps(place))
            has_failed = FAILURE in dataset.attrs
            if "/" in name:
                pooled.setdefault(name.partition("/")[0], []).extend([dataset] * (not has_failed))
            elif has_failed:
                raise PointFailed(dataset.attrs[FAILURE], lasts=True)
            else:
                inputs[name] = dataset
        return inputs, pooled

    def _read(self, described: str) -> xr.DataArray:
        place = json.loads(described)
        try:
            with self._marking("read"):
                return read_file(place)
        finally:
            require_unchanged(place)

    def _pieces(self, pieces: Iterator[xr.Dataset], earlier: list[Any]) -> Iterator[xr.Dataset]:
        with self._marking(self._order.job.rule):
            yield from (_descended(piece, earlier) for piece in pieces)

    @contextmanager
    def _marking(self, step: str) -> Iterator[None]:
        """Blame an error on the point. Those outside such a block, as a full disk, fail the job."""
        try:
            yield
        except (Exception, SystemExit) as error:
            if isinstance(error, MemoryError) and self._may_retry:
                raise
            is_foreseen = isinstance(error, ChaosepError) and not users_line(error)
            if not is_foreseen:
                traceback.print_exc()
            raise PointFailed(f"{step}: {explained(error)}", is_foreseen) from None


def _descended(result: xr.Dataset, earlier: list[Any]) -> xr.Dataset:
    result.attrs = with_lineage(result.attrs, earlier)
    return result


def read_file(place: dict[str, Any]) -> xr.DataArray:
    """A user's file, known by the path that the study gives. One channel is a series."""
    try:
        data = load(place["reader"])(place["path"], **place["options"]).load()
    except InputError as error:
        raise InputError(str(error).replace(place["path"], place["record"]["path"])) from None
    data.attrs = provenance("read", place["record"]) | {"reading": data.attrs["reading"]}
    return data.squeeze(drop=not place["is_named"]) if data.size == len(data) > 1 else data


def require_unchanged(place: dict[str, Any]) -> None:
    if checksum(Path(place["path"])) != place["record"]["sha256"]:
        raise ChaosepError(f"'{place['path']}' has changed since the run began; start it again")
