"""What a study brings: its data files and its own code."""

import contextlib
import functools
import inspect
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chaosep.code.loading import load
from chaosep.code.meaning import code_of
from chaosep.code.modules import Folders
from chaosep.cohorts.files import is_pattern, matching
from chaosep.errors import InputError
from chaosep.io.names import is_zarr
from chaosep.study.costs import Shape
from chaosep.study.fingerprints import digest
from chaosep.study.receipts import Results
from chaosep.study.sections import DataFile

_READER = "chaosep.io.reading:read"
_BYTES_PER_SAMPLE = 10


@dataclass(frozen=True, slots=True)
class File:
    """A user's file, and how it is read."""

    path: Path
    place: dict[str, Any]  # as a job is told of it
    key: str
    shape: Shape
    is_guessed: bool  # the shape


class Inputs:
    def __init__(self, study_files: Sequence[Path], results: Results, experiments: list[str]):
        self.study_files = [file.resolve() for file in study_files]
        beside = [file.parent for file in self.study_files]
        self.data_folders, self.code_folders = (Path.cwd(), *beside), (*beside, Path.cwd())
        self.tables: list[Path] = []
        self._results, self._experiments = results, experiments
        self._checksum = functools.cache(results.checksums)

    def find(self, path: str) -> Path:
        candidates = [folder / Path(path).expanduser() for folder in self.data_folders]
        return next((each for each in candidates if each.exists()), candidates[0]).resolve()

    def cohort(self, path: str, table: str | None) -> dict[str, str] | None:
        """The names and paths of the files of a pattern or a folder; None for one file."""
        found = self.find(path)
        if is_zarr(found) or not (found.is_dir() or (is_pattern(path) and not found.exists())):
            return None
        self.tables += [self.find(table)] if table else []
        no_data = {*self.study_files, *self.tables}
        for folder in self.data_folders:
            files = {
                name: file
                for name, file in matching(path, folder).items()
                if (whole := (folder / file).resolve()) not in no_data
                and not self._is_output(whole)
            }
            if files:
                return files
        raise InputError(f"no file matches '{path}' in {self.data_folders[-1]}")

    def _is_output(self, path: Path) -> bool:
        file = Path(os.path.relpath(path, self._results.root.resolve()))
        if file.parts[0] in self._experiments:
            return self._results.receipt_path(file.as_posix()).exists()
        return file.parts[0] in ("store", "logs", "benchmarks") and self._results.store.is_dir()

    def files(self, sections: list[DataFile | None], is_cohort: bool) -> list[File | None]:
        """The file of each point. A lone one must be readable; of several, one may fail."""
        distinct = [each for each in dict.fromkeys(sections) if each]
        is_lone = len(distinct) == 1 and not is_cohort
        example: tuple[Shape, int] | None = None  # a shape, and the size of its file
        found: dict[DataFile | None, File | None] = {None: None}
        for section in distinct:
            path, options = self.find(section.path), section.reading()
            if not (path.is_file() or is_zarr(path)):
                raise InputError(f"{section.path}: there is no such file")
            size = path.stat().st_size or 1
            if example is None:
                with contextlib.suppress(*[Exception] * (not is_lone)):
                    data = load(_READER)(path, **options)
                    example = (len(data), data.size // len(data)), size
            (samples, channels), of_size = example or ((1, 1), _BYTES_PER_SAMPLE)
            record = {"path": section.path, "sha256": self._checksum(path), **options}
            place = {
                "path": str(path),
                "reader": _READER,
                "options": options,
                "record": record,
                "is_named": is_cohort,  # a lone channel keeps its name, to stand among others
            }
            key = digest([record, is_cohort, code_of((_READER,)).digest])
            shape = max(samples * size // of_size, 1), channels
            found[section] = File(path, place, key, shape, not is_lone)
        return [found[section] for section in sections]


@functools.cache
def datasets_wanted(measure: str, folders: Folders) -> dict[str, bool]:
    """The parameters of a measuring function, and whether each is required."""
    try:
        parameters = inspect.signature(load(measure, folders)).parameters.values()
    except InputError as error:
        raise InputError(f"measure: {error}") from None
    except (TypeError, ValueError):
        raise InputError(f"measure: {measure} should be a function") from None
    named = [
        each for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    ]
    return {each.name: each.default is each.empty for each in named}
