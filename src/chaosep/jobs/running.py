"""A job's order, its log, and the delivery of its outputs."""

import functools
import json
import os
import shutil
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chaosep.code.meaning import Code
from chaosep.errors import ChaosepError
from chaosep.study.fingerprints import checksum, digest
from chaosep.study.orders import Job
from chaosep.study.receipts import Receipt, Results

FAILED = 3  # the status of a job that has said why it failed


@dataclass
class Order:
    """A job as its script sees it."""

    job: Job
    results: Results
    run: dict[str, Any]
    remarks: dict[str, Any] = field(default_factory=dict)  # for the receipts

    @classmethod
    def read(cls, path: Path) -> "Order":
        header, (code, details, context, run) = map(json.loads, path.read_bytes().splitlines())
        job = Job(**header, code=Code(**code), details=details, context=context)
        return cls(job, Results(path.parents[3]), run)

    @property
    def folders(self) -> tuple[Path, ...]:
        return tuple(map(Path, self.run["folders"]))

    @functools.cached_property
    def _drafts(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.results.run))

    def draft(self, output: str) -> Path:
        """Where to write an output, until all of them are complete."""
        return self._drafts / Path(output).name

    def require_current_run(self) -> None:
        """A job may outlive a run that was killed. It must then leave the folder to the next."""
        if not (self.results.run / self.run["id"]).exists():
            raise ChaosepError("the run that sent this job is over")

    def require_unchanged_code(self) -> None:
        if not self.job.code.is_current(self.folders):
            raise ChaosepError("the code has changed since the run began; start it again")


@contextmanager
def logged(snakemake: Any) -> Iterator[Order]:
    """Send all output to the job's log, and hold Numba to the job's threads."""
    with Path(snakemake.log[0]).open("w") as log:
        for stream in sys.stdout, sys.stderr:
            os.dup2(log.fileno(), stream.fileno())
            stream.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)  # type: ignore[union-attr]
    if numba := sys.modules.get("numba"):
        numba.set_num_threads(min(snakemake.threads, numba.config.NUMBA_NUM_THREADS))
    else:
        os.environ["NUMBA_NUM_THREADS"] = str(snakemake.threads)
    # A module of the user's may be named like one of the scripts.
    sys.path[:] = [folder for folder in sys.path if not folder.endswith(snakemake.scriptdir)]
    with explaining():
        order = Order.read(Path(snakemake.params.order))
        if order.run["is_on_cluster"]:
            os.environ.setdefault("NUMBA_CACHE_DIR", str(_cache_of_this_processor(order)))
        print(f"{order.job.rule} for {order.job.serves}")
        yield order


def _cache_of_this_processor(order: Order) -> Path:
    """Numba numbers its cache files without a lock, so unlike nodes could take each other's."""
    from llvmlite import binding

    processor = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    return order.results.store / ".compiled" / digest(processor)


@contextmanager
def explaining() -> Iterator[None]:
    try:
        yield
    except ChaosepError as error:
        print(error)
        sys.exit(FAILED)
    except Exception:
        traceback.print_exc()
        sys.exit(FAILED)


@contextmanager
def delivering(snakemake: Any) -> Iterator[Order]:
    """For a job that writes outside the store: its drafts become its outputs, with receipts."""
    with logged(snakemake) as order:
        results = order.results
        key = order.job.key(results)
        yield order
        order.require_unchanged_code()
        order.require_current_run()
        for file in order.job.outputs:
            draft, target = order.draft(file), results.root / file
            contents = target.parent / draft.readlink() if draft.is_symlink() else draft
            # The receipt goes first, so that no file of ours is ever taken for the user's.
            results.record(file, Receipt(checksum(contents), [key], order.remarks))
            shutil.move(draft, target)
