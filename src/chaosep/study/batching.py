"""Give each task a job: the one that has computed it already, or a new one."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from chaosep.study.fingerprints import digest, file_digest
from chaosep.study.layout import STAGES
from chaosep.study.store import OPEN_BUNDLES, finished, write_description
from chaosep.study.tasks import File, Source, Task

_LARGEST_SHARED = 2.5e7  # bytes; a larger result has a file of its own
_LARGEST_BUNDLE = 1e8
_MOST_THREADS = 16
_THREADED = ("extract", "score_angles", "rqa")  # their results do not depend on the threads

Places = dict[str, dict[str, str]]  # stage → key → file, relative to the store


def schedule(tasks: Iterable[Task], alone: set[str], store: Path, batch_seconds: float) -> Places:
    """Describe jobs for the tasks that the store lacks. Keys in `alone` share no new job."""
    by_stage: dict[str, dict[str, Task]] = defaultdict(dict)
    for task in tasks:
        by_stage[task.stage][task.key] = task
    places: Places = {}
    for stage in filter(by_stage.__contains__, STAGES):
        places[stage] = finished(store, stage)
        missing = [task for key, task in by_stage[stage].items() if key not in places[stage]]
        for batch in _batches(missing, alone, batch_seconds):
            keys = [task.key for task in batch]
            file = f"{stage}/{keys[0] if len(keys) == 1 else digest(keys)}.nc"
            _describe(batch, (store / file).with_suffix(".json"), places, batch_seconds)
            places[stage] |= dict.fromkeys(keys, file)
    return places


def _batches(tasks: list[Task], alone: set[str], most_seconds: float) -> Iterator[list[Task]]:
    by_code: dict[str, list[Task]] = defaultdict(list)
    for task in tasks:
        if task.key in alone or task.output_bytes > _LARGEST_SHARED:
            yield [task]
        else:
            by_code[task.code].append(task)
    for similar in by_code.values():
        batch: list[Task] = []
        filled = 0.0
        for task in similar:
            share = max(task.seconds / most_seconds, task.output_bytes / _LARGEST_BUNDLE)
            if batch and filled + share > 1:
                yield batch
                batch, filled = [], 0.0
            batch.append(task)
            filled += share
        yield batch


def _describe(batch: list[Task], path: Path, places: Places, batch_seconds: float) -> None:
    def located(source: Source) -> dict[str, Any]:
        if isinstance(source, File):
            contents = file_digest(source.path)
            return {
                "path": str(source.path),
                "options": json.dumps(source.options),
                "sha256": contents,
            }
        return {"file": places[source.stage][source.key], "key": source.key}

    details: list[dict[str, Any]] = [
        {
            "key": task.key,
            "options": task.options,
            "inputs": {name: located(source) for name, source in task.inputs.items()},
        }
        for task in batch
    ]
    files = {each["file"] for task in details for each in task["inputs"].values() if "file" in each}
    seconds = sum(task.seconds for task in batch)
    held = 3 * sum(task.output_bytes for task in batch) if len(batch) > 1 else 0
    read = min(len(files), OPEN_BUNDLES) * _LARGEST_BUNDLE
    threads = int(seconds / batch_seconds) if path.parent.name in _THREADED else 1
    header = {
        "keys": [task.key for task in batch],
        "inputs": sorted(files),
        "seconds": seconds,
        "megabytes": (max(task.working_bytes for task in batch) + held + read) / 1e6,
        "threads": min(max(threads, 1), _MOST_THREADS),
    }
    write_description(path, header, details)
