"""Files that appear whole or not at all."""

import glob
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PathLike = str | os.PathLike[str]


@contextmanager
def atomic(path: PathLike, keeps_suffix: bool = False) -> Iterator[Path]:
    """A scratch path beside `path`, which takes its place once the block has succeeded."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(
        f".{target.name}.{uuid.uuid4().hex[:8]}.partial{target.suffix * keeps_suffix}"
    )
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())  # a full disk may show only now
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
    for leftover in target.parent.glob(f".{glob.escape(target.name)}.*.partial*"):
        leftover.unlink(missing_ok=True)  # of a writer that was killed


def write_text(path: PathLike, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
