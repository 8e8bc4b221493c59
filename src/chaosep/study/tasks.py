"""One call of one stage, named by all that its result depends on."""

import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chaosep.errors import InputError
from chaosep.study.fingerprints import code_digest, digest, file_digest, reader_digest
from chaosep.study.schema import DataFile

_SECONDS_PER_CALL = 5e-4


@dataclass(frozen=True, slots=True)
class File:
    """A user's file, and how it is read."""

    path: Path
    options: dict[str, Any]
    key: str
    shape: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Task:
    """One call of one stage. Its key covers its options, its code and the keys of its inputs."""

    stage: str
    key: str
    code: str
    options: dict[str, Any]
    shape: tuple[int, int]  # samples and channels of its result
    seconds: float
    output_bytes: float
    working_bytes: float
    inputs: dict[str, "Task | File"] = field(default_factory=dict)


Source = Task | File


def task(
    stage: str,
    options: dict[str, Any],
    inputs: dict[str, Source],
    shape: tuple[int, int],
    seconds: float = 0,
    copies: float = 8,  # of the largest array, held at once
) -> Task:
    code = code_digest(stage, options["system"]["kind"] if stage == "simulate" else None)
    key = digest([stage, code, options, {name: source.key for name, source in inputs.items()}])
    values = max(rows * columns for rows, columns in (shape, *(s.shape for s in inputs.values())))
    seconds += _SECONDS_PER_CALL + 2e-8 * values
    size = 8 * shape[0] * shape[1]
    return Task(stage, key, code, options, shape, seconds, size, 8 * values * copies, inputs)


@functools.cache
def users_file(data: DataFile, folders: tuple[Path, ...]) -> File:
    from chaosep.io.reading import read  # slow to import, and most studies have no file

    candidates = [folder / Path(data.path).expanduser() for folder in folders]
    path = next((each for each in candidates if each.exists()), candidates[0]).resolve()
    options = data.model_dump(mode="json", exclude={"path"})
    try:
        values = read(path, **options)
    except InputError as error:
        raise InputError(f"data: {error}") from None
    key = digest([file_digest(path), options, reader_digest()])
    return File(path, options, key, (len(values), values.size // len(values)))
