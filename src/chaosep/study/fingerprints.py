"""Digests of values and of files."""

import contextlib
import hashlib
import json
import time
from pathlib import Path
from typing import Any

from chaosep.code.modules import LIBRARY
from chaosep.io.atomic import write_text

_WORTH_REMEMBERING = 8e6  # bytes
_CLOCK_TICK = 2  # seconds, on the coarsest file systems


def workflow_root() -> Path:
    """The folder with the Snakefile: inside an installed package, or the checkout."""
    shipped = LIBRARY / "_workflow"
    return shipped if shipped.is_dir() else LIBRARY.parents[1]


def digest(value: Any) -> str:
    """A short name for any JSON value."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def checksum(path: Path) -> str | None:
    """The SHA-256 of a file, or of those in a folder; None if it cannot be read."""
    if path.is_dir():
        files = sorted(each for each in path.rglob("*") if each.is_file())
        return digest([[each.relative_to(path).as_posix(), checksum(each)] for each in files])
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


class Checksums:
    """`checksum`, without reading a large file again while the system says that it is untouched."""

    def __init__(self, memory: Path) -> None:
        self._memory, self._has_grown = memory, False
        self._known: dict[str, str | None] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            self._known |= json.loads(memory.read_bytes())

    def __call__(self, path: Path) -> str | None:
        try:
            state = path.stat()
        except OSError:
            return None
        if state.st_size < _WORTH_REMEMBERING or time.time() - state.st_ctime < _CLOCK_TICK:
            return checksum(path)
        # Any write or copy changes the inode or its ctime, and no program can set those back.
        version = f"{state.st_ino} {state.st_size} {state.st_mtime_ns} {state.st_ctime_ns}"
        if not self._known.get(version):
            self._known[version], self._has_grown = checksum(path), True
        return self._known[version]

    def remember(self) -> None:
        if self._has_grown:
            write_text(self._memory, json.dumps(self._known))
