"""What the workflow's scripts share: a log, the threads, and running a job's tasks."""

import functools
import json
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import Any

import xarray as xr

import chaosep as cs
from chaosep.errors import ChaosepError
from chaosep.io.bundles import Bundle, save_bundle
from chaosep.io.netcdf import save, save_chunks
from chaosep.provenance import provenance, with_lineage
from chaosep.study.fingerprints import file_digest
from chaosep.study.store import FAILURE, OPEN_BUNDLES, read_details

Outcome = xr.Dataset | Iterator[xr.Dataset]


@contextmanager
def logged(snakemake: Any) -> Iterator[None]:
    """Send warnings and errors to the job's log, and hold Numba to the job's threads."""
    if numba := sys.modules.get("numba"):
        numba.set_num_threads(min(snakemake.threads, numba.config.NUMBA_NUM_THREADS))
    with Path(snakemake.log[0]).open("w", encoding="utf-8") as log, redirect_stderr(log):
        try:
            yield
        except ChaosepError as error:
            print(error, file=log)
            sys.exit(1)
        except Exception:
            traceback.print_exc()
            sys.exit(1)


def run_tasks(snakemake: Any, compute: Callable[..., Outcome]) -> None:
    """Store `compute(options, **inputs)` for each task of the job, or the reason why it failed."""
    with logged(snakemake):
        output = Path(snakemake.output[0])
        job = _Job(output, compute)
        tasks = read_details(output)
        if len(tasks) > 1:
            save_bundle(((task["key"], job.attempt(task, _joined)) for task in tasks), output)
        elif (result := job.attempt(tasks[0], lambda found: _streamed(found, output))) is not None:
            save(result, output)


def _joined(outcome: Outcome) -> xr.Dataset:
    chunks = [outcome] if isinstance(outcome, xr.Dataset) else list(outcome)
    return chunks[0] if len(chunks) == 1 else xr.concat(chunks, "time")


def _streamed(outcome: Outcome, path: Path) -> xr.Dataset | None:
    """The result, unless it comes in pieces, which go straight to the file."""
    if isinstance(outcome, xr.Dataset):
        return outcome
    save_chunks(outcome, path)
    return None


class _Job:
    def __init__(self, output: Path, compute: Callable[..., Outcome]) -> None:
        self.stage, self.compute = output.parent.name, compute
        self.bundle = functools.lru_cache(OPEN_BUNDLES)(
            lambda file: Bundle(output.parents[1] / file)
        )
        self.users_file = functools.lru_cache(1)(_users_file)

    def attempt(self, task: dict[str, Any], finish: Callable[[Outcome], Any]) -> Any:
        """`finish(outcome)`, or an empty result that records a failure here or upstream."""
        inputs = {
            name: self.bundle(place["file"])[place["key"]]
            if "file" in place
            else self.users_file(**place)
            for name, place in task["inputs"].items()
        }
        earlier = [source.attrs for source in inputs.values()]
        reason = next((attrs[FAILURE] for attrs in earlier if FAILURE in attrs), None)
        if reason is None:
            try:
                outcome = self.compute(task["options"], **inputs)
                if isinstance(outcome, xr.Dataset):
                    return finish(_with_lineage(outcome, earlier))
                return finish(_with_lineage(chunk, earlier) for chunk in outcome)
            except ChaosepError as error:
                reason = f"{self.stage}: {error}"
                print(task["key"], reason, file=sys.stderr)
        attrs = provenance(self.stage, task["options"], task["options"].get("seed"))
        return _with_lineage(xr.Dataset(attrs={**attrs, FAILURE: reason}), earlier)


def _users_file(path: str, options: str, sha256: str) -> xr.DataArray:
    # Not imported by name, so that only results from files depend on the readers' code.
    data = cs.read(path, **json.loads(options)).load()
    if file_digest(Path(path)) != sha256:
        raise ChaosepError(f"'{path}' has changed since the run was planned; start it again")
    data.attrs = provenance("read", {"path": path, "sha256": sha256, **json.loads(options)})
    return data.squeeze(drop=True) if data.size == len(data) else data


def _with_lineage(result: xr.Dataset, earlier: list[dict[Any, Any]]) -> xr.Dataset:
    result.attrs = with_lineage(result.attrs, earlier)
    return result
