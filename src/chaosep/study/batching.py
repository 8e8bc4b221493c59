"""Give each task a job: the one whose file holds its result, or a new one."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from chaosep.study.expanding import Sweep
from chaosep.study.fingerprints import digest
from chaosep.study.inputs import File
from chaosep.study.orders import Job
from chaosep.study.receipts import STORE, Receipt, Results
from chaosep.study.spans import orbit_of, samples_of
from chaosep.study.stages import STAGES
from chaosep.study.tasks import Point, Task

_OPEN_AT_ONCE = 6  # bundles; as many as a task has inputs
_LARGEST_SHARED = 2.5e7  # bytes; a larger result has a file of its own
_LARGEST_BUNDLE = 1e8
_MOST_THREADS = 16
_LONGEST_LABEL = 80


@dataclass(slots=True)
class _Wanted:
    """A task, with the first experiment that needs it and the points that it serves there."""

    task: Task
    sweep: Sweep
    points: list[int] = field(default_factory=list)


class Batches:
    """The jobs of all stages. `redo` names rules and files whose results no longer count."""

    def __init__(
        self,
        experiments: list[tuple[Sweep, list[Point]]],
        results: Results,
        batch_seconds: float,
        redo: set[str],
    ) -> None:
        self._results, self._batch_seconds, self._redo = results, batch_seconds, redo
        self._files: dict[str, dict[str, str]] = defaultdict(dict)  # by stage and key
        self._redone: set[str] = set()
        self._void_code: set[str] = set()
        self._orbits: dict[str, dict[str, str]] = defaultdict(dict)  # stored keys and their files
        self._coming: set[str] = set()  # the files that the latest stage will write
        self.jobs: list[Job] = []
        self.corrections: dict[str, Receipt] = {}  # receipts without the keys that are redone

        wanted: dict[str, dict[str, _Wanted]] = defaultdict(dict)
        for sweep, points in experiments:
            for index, point in enumerate(points):
                for task in point.values():
                    of_stage = wanted[task.stage.name]
                    each = of_stage.get(task.key) or of_stage.setdefault(
                        task.key, _Wanted(task, sweep)
                    )
                    if each.sweep is sweep:
                        each.points.append(index)
        for stage in STAGES:
            self._place(stage, wanted[stage])

    def file_of(self, task: Task) -> str:
        return self._files[task.stage.name][task.key]

    def _place(self, stage: str, wanted: dict[str, _Wanted]) -> None:
        redone = {key for key, each in wanted.items() if self._is_redone(each.task)}
        # The user's code may read files unknown to us, so what it gave other points is void too.
        firsts = {
            each.task.code.digest: each.task for each in wanted.values() if stage in self._redo
        }
        self._void_code |= {digest for digest, task in firsts.items() if digest in task.users_code}
        placed, jobs = self._files[stage], []
        for path in sorted((self._results.store / stage).glob("*.nc")):
            file = f"{STORE}/{stage}/{path.name}"
            if (receipt := self._results.receipt(file)) is None:
                continue
            is_void = not self._void_code.isdisjoint(receipt.remarks.get("users_code", ()))
            keys = [key for key in receipt.keys if key not in redone and not is_void]
            if len(keys) < len(receipt.keys):
                self.corrections[file] = Receipt(receipt.sha256, keys, receipt.remarks)
            held = [wanted[key] for key in keys if key in wanted and key not in placed]
            if held and self._results.is_intact(file):
                jobs.append((path.stem, held, file in self._redo))
                placed |= {each.task.key: file for each in held}
                self._redone.update(keys if file in self._redo else ())
            if stage == "simulate" and self._redo.isdisjoint({stage, file}):
                for key in keys:
                    self._orbits[orbit_of(key)][key] = file
        self._redone |= redone
        for batch in self._batches([each for key, each in wanted.items() if key not in placed]):
            label = re.sub(r"[^A-Za-z0-9.~+-]+", "_", _serves(batch).replace("=", "~"))
            keys = [each.task.key for each in batch]
            name = (
                f"{label[:_LONGEST_LABEL].strip('_')}_{keys[0] if len(keys) == 1 else digest(keys)}"
            )
            jobs.append((name, batch, True))
            placed |= dict.fromkeys(keys, f"{STORE}/{stage}/{name}.nc")
        self._coming = {f"{STORE}/{stage}/{name}.nc" for name, _, is_due in jobs if is_due}
        for job in jobs:
            self._add(stage, *job)

    def _head(self, key: str) -> dict[str, Any]:
        """The longest stored start of a simulation, which need not be computed again."""
        stored = self._orbits.get(orbit_of(key), {})
        for other in sorted(stored, reverse=True):
            file = stored[other]
            is_lasting = file not in self._coming and self._results.is_intact(file)
            if samples_of(other) < samples_of(key) and is_lasting:
                return {"head": {"file": file, "key": other}}
        return {}

    def _is_redone(self, task: Task) -> bool:
        follows = self._redone and any(each.key in self._redone for each in task.inputs.values())
        return task.stage.name in self._redo or bool(follows)

    def _batches(self, missing: list[_Wanted]) -> Iterator[list[_Wanted]]:
        alike: dict[Any, list[_Wanted]] = defaultdict(list)
        for each in missing:
            alike[each.sweep.name, each.task.code.references].append(each)
        for similar in alike.values():
            batch: list[_Wanted] = []
            filled = 0.0
            for each in similar:
                task = each.task
                share = max(task.seconds / self._batch_seconds, task.output_bytes / _LARGEST_BUNDLE)
                if task.is_alone or task.output_bytes > _LARGEST_SHARED:
                    share = math.inf
                if batch and filled + share > 1:
                    yield batch
                    batch, filled = [], 0.0
                batch.append(each)
                filled += share
            yield batch

    def _add(self, stage: str, name: str, batch: list[_Wanted], is_due: bool) -> None:
        tasks, file = [each.task for each in batch], f"{STORE}/{stage}/{name}.nc"
        inputs: dict[str, dict[str, None]] = defaultdict(dict)

        def place(name: str, source: Task | File) -> dict[str, Any]:
            if isinstance(source, File):
                return source.place
            stored = self.file_of(source)
            # A chain's points may share a job, and finished jobs may hold them in any order.
            if name != "before" or (is_due and stored != file):
                inputs["datasets" if stage == "measure" else name.partition("/")[0]][stored] = None
            return {"file": stored, "key": source.key}

        calls = [
            {
                "key": each.task.key,
                "point": each.sweep.describe(each.points[:1]),
                "options": each.task.options,
                "inputs": {name: place(name, source) for name, source in each.task.inputs.items()},
                **(self._head(each.task.key) if is_due and stage == "simulate" else {}),
            }
            for each in batch
        ]
        first, seconds = tasks[0], sum(task.seconds for task in tasks)
        details = {"function": first.stage.function, "needs": first.stage.needs}
        users_code = {digest for task in tasks for digest in task.users_code}
        held = 3 * sum(task.output_bytes for task in tasks) if len(tasks) > 1 else 0
        read = min(sum(map(len, inputs.values())), _OPEN_AT_ONCE) * _LARGEST_BUNDLE
        threads = int(seconds / self._batch_seconds) if first.is_threaded else 1
        job = Job(
            stage,
            name,
            batch[0].sweep.name,
            _serves(batch),
            {name: list(files) for name, files in inputs.items()},
            [file],
            first.code,
            details | {"loads": first.loads, "calls": calls, "users_code": sorted(users_code)},
            points=len(tasks),
            seconds=seconds,
            megabytes=(max(task.working_bytes for task in tasks) + held + read) / 1e6,
            threads=min(max(threads, 1), _MOST_THREADS),
            is_due=is_due,
        )
        self.jobs.append(job)


def _serves(batch: list[_Wanted]) -> str:
    sweep = batch[0].sweep
    values = sweep.describe([k for each in batch if each.sweep is sweep for k in each.points])
    return f"{sweep.name}: {values}" if values else sweep.name
