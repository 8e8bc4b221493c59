"""The one rule of freshness.

A *key* is a digest of all that a result depends on. Each file that a job writes gets a *receipt*
with the keys of its contents and the checksum of its bytes. A result is fresh if a receipt lists
its key and the file still has that checksum. Nothing else is, whatever its name or its age.
"""

import functools
import json
import logging
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from chaosep.io.atomic import write_text
from chaosep.study.fingerprints import Checksums

DEFAULT_RESULTS = "results"
STORE, RECEIPTS, FIGURES = "store", ".receipts", "figures"

notices = logging.getLogger("chaosep.study")


@dataclass
class Receipt:
    sha256: str | None
    keys: list[str]
    remarks: dict[str, Any] = field(default_factory=dict)


class Results:
    """A results folder. Its files are named from there, so that it can be moved."""

    def __init__(self, root: Path) -> None:
        self.root, self.store = root, root / STORE
        self.run = self.store / ".run"  # what the run in progress tells its jobs
        self.checkpoints = self.store / ".checkpoints"  # of simulations that have not finished

    @functools.cached_property
    def checksums(self) -> Checksums:
        return Checksums(self.store / ".checksums")

    def receipt_path(self, file: str) -> Path:
        if file.startswith(f"{STORE}/"):
            return (self.root / file).with_suffix(".json")
        folder = folder_of(file)
        return self.root / folder / RECEIPTS / f"{PurePosixPath(file).relative_to(folder)}.json"

    def receipt(self, file: str) -> Receipt | None:
        try:
            return Receipt(**json.loads(self.receipt_path(file).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def record(self, file: str, receipt: Receipt) -> None:
        write_text(self.receipt_path(file), json.dumps(vars(receipt)))

    def is_intact(self, file: str) -> bool:
        """Whether the file is as a job wrote it."""
        receipt, found = self.receipt(file), self.checksums(self.root / file)
        return bool(receipt and found and found == receipt.sha256)

    def holds(self, file: str, key: str) -> bool:
        receipt = self.receipt(file)
        return bool(receipt and key in receipt.keys) and self.is_intact(file)

    def lock(self) -> Any:
        """Wait until no other process works here. The system frees the lock of one that dies."""
        from filelock import FileLock, Timeout

        self.store.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.store / ".lock", thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            notices.warning("Waiting for another run in %s to end.", self.root)
            lock.acquire()
        return lock


def folder_of(file: str) -> PurePosixPath:
    """The folder that keeps the receipt of a file outside the store."""
    parent = PurePosixPath(file).parent
    return parent.parent if parent.name == FIGURES else parent
