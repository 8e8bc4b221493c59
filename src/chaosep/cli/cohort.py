"""Recurrence analysis of several files at once, as a study does for a pattern."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import chaosep as cs
from chaosep.cli.arguments import given
from chaosep.cli.outputs import Outputs
from chaosep.cli.rqa_series import Selection, Series
from chaosep.cli.rqa_tasks import Network, Task
from chaosep.cohorts.files import column_name, is_pattern, matching, traits
from chaosep.cohorts.variables import FILE
from chaosep.errors import InputError
from chaosep.io.names import is_zarr
from chaosep.io.options import ReadOptions

if TYPE_CHECKING:
    import xarray as xr

_LONGEST_HEADER = 10_000


def names_several(path: Path) -> bool:
    return (path.is_dir() and not is_zarr(path)) or (is_pattern(str(path)) and not path.exists())


class Cohort:
    def __init__(
        self,
        paths: list[Path],
        table: Path | None,
        task: type[Task],
        selection: Selection,
        outputs: Outputs,
        typed: Any,
    ) -> None:
        self._task, self._selection, self._reading = task, selection, given(typed, ReadOptions)
        self._options: Any = task.model(**given(typed, task.model))
        ReadOptions(**self._reading)
        self.files = _files(paths, table)
        for source in table, *map(Path, self.files):
            outputs.check(source)
        self.columns, self._remarks = traits(table, self.files) if table else ({}, [])
        self._reasons: dict[str, str] = {}

    def quantify(self, shared: bool) -> tuple["xr.Dataset", list[str]]:
        """The results along `file`, and remarks on them. Only one file is in memory at a time."""
        import numpy as np
        import xarray as xr

        from chaosep.cohorts.estimates import estimate, share
        from chaosep.io.bundles import STACKED
        from chaosep.labelled import described
        from chaosep.provenance import provenance
        from chaosep.summary.gathering import cohort_notes, gathered

        to_estimate = (shared and self._options.open_to_estimates()) or None
        estimates = dict(self._each(lambda series: estimate(series.data, rqa=to_estimate)))
        agreed = {str(name): each.item() for name, each in share(estimates.values()).items()}
        if self._task is Network or self._selection.cross is not None:
            agreed.pop("theiler", None)  # these have a window only if the user gives one
        options = self._options.model_dump() | agreed
        measures = dict(self._each(lambda series: self._measures(series, options)))

        parts = (
            gathered(
                [([k], each.expand_dims(STACKED)) for k, each in found.items()],
                len(self.files),
                True,
            )
            for found in (estimates, measures)
        )
        reasons = np.array([self._reasons.get(file, "") for file in self.files], object)
        result = xr.merge(parts, join="outer").assign(
            failed=described(STACKED, reasons != "", "the file failed"),
            reason=described(STACKED, reasons, "why the file failed"),
        )
        result = result.rename({STACKED: FILE}).assign_coords(
            {FILE: described(FILE, self.files, FILE)}
        )
        for name, values in self.columns.items():
            result.coords[column_name(name, map(str, result.variables))] = described(
                FILE, values, name
            )
        step = "recurrence_network" if self._task is Network else "rqa"
        result.attrs = provenance(step, options | self._selection.record()) | {
            "kind": "recurrence",
            "experiment": "",
        }
        words = ", ".join(f"{name} {value}" for name, value in agreed.items())
        remarks = [f"Shared by all files, as the medians of their own estimates: {words}."] * bool(
            agreed
        )
        return result, [
            *remarks,
            *(f"Note: {each}." for each in self._remarks + cohort_notes(result)),
        ]

    def table(self, result: "xr.Dataset") -> Any:
        from chaosep.summary.gathering import as_table

        return as_table(result, [FILE])

    def _measures(self, series: Series, options: dict[str, Any]) -> "xr.Dataset":
        result = self._task(series, options).compute()
        return result.drop_dims("time") if self._task is Network else result

    def _series(self, file: str) -> Series:
        data = cs.read(file, **self._reading).load()
        return self._selection.series(Path(file), data, self._reading, keep_name=True)

    def _each(
        self, analyse: Callable[[Series], "xr.Dataset"]
    ) -> Iterator[tuple[int, "xr.Dataset"]]:
        for number, file in enumerate(self.files):
            try:
                if file not in self._reasons:
                    yield number, analyse(self._series(file))
            except Exception as error:  # whatever one file does, the others are kept
                words = str(error).removeprefix(f"{file}: ") or type(error).__name__
                self._reasons[file] = f"{file}: {words}"


def _files(paths: list[Path], table: Path | None) -> list[str]:
    found: dict[Path, str] = {}
    for path in paths:
        files = list(matching(str(path), Path()).values()) if names_several(path) else [str(path)]
        if not files or not Path(files[0]).is_file():
            raise InputError(f"{path}: there is no such file")
        for file in (each for each in files if not _is_our_table(each)):
            found.setdefault(Path(file).resolve(), file)
    found.pop(table.resolve() if table else Path(), None)
    if not found:
        raise InputError(f"{table} is the table; name the recordings too")
    return list(found.values())


def _is_our_table(file: str) -> bool:
    """The output of an earlier call may lie among the recordings."""
    with contextlib.suppress(OSError), Path(file).open("rb") as contents:
        header = contents.readline(_LONGEST_HEADER).rstrip()
        return header.startswith(b"file,") and header.endswith(b",failed,reason")
    return False
