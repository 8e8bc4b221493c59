"""The files of a cohort, and the columns that a table of subjects gives them."""

import glob
import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath
from typing import Any

from chaosep.errors import InputError

_FILE_COLUMNS = ("file", "filename", "file_name", "path")
_LEADING_ZEROS = re.compile(r"(?<![0-9.])0+(?=[0-9])")
_NOT_RECORDINGS = re.compile(r"\..*|~\$.*|thumbs\.db|desktop\.ini", re.I)


def is_pattern(path: str) -> bool:
    return not set("*?[").isdisjoint(path)


def matching(pattern: str, base: Path) -> dict[str, str]:
    """The files that a pattern or a folder holds, in natural order.

    Each comes with its name: the part of its path that the pattern leaves open.
    """
    path = PurePath(Path(pattern).expanduser())
    is_folder = (base / path).is_dir()
    fixed = (
        len(path.parts)
        if is_folder
        else next((k for k, part in enumerate(path.parts) if is_pattern(part)), len(path.parts) - 1)
    )
    root, rest = PurePath(*path.parts[:fixed]), "/".join(path.parts[fixed:]) or "*"
    names = [
        PurePath(name).as_posix()
        for name in glob.glob(rest, root_dir=base / root, recursive=True)  # noqa: PTH207
        if (base / root / name).is_file() and not _NOT_RECORDINGS.fullmatch(PurePath(name).name)
    ]
    return {name: (root / name).as_posix() for name in sorted(names, key=_naturally)}


def _naturally(name: str) -> tuple[list[Any], str]:
    """So that 2.csv comes before 10.csv."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if k % 2 else part for k, part in enumerate(parts)], name


def traits(table: Path, files: Sequence[str]) -> tuple[dict[str, list[Any]], list[str]]:
    """The table's other columns in the order of the files, and remarks on what did not match."""
    from chaosep.cohorts.subjects import read_subjects  # slow to import

    columns, labels = read_subjects(table)
    by_name = [name for name in columns if name.casefold() in _FILE_COLUMNS]
    matches = {name: _rows(labels[name], files) for name in by_name or columns}
    key = max(matches, key=lambda name: sum(map(bool, matches[name])))
    if not any(matches[key]):
        raise InputError(f"{table}: no column names the files, such as '{files[0]}'")
    for file, rows in zip(files, matches[key], strict=True):
        if len(rows) > 1:
            raise InputError(f"{table}: {len(rows)} rows are about '{file}'; keep one")

    used = {row for rows in matches[key] for row in rows}
    lone_files = [file for file, rows in zip(files, matches[key], strict=True) if not rows]
    lone_rows = [label for row, label in enumerate(labels[key]) if row not in used]
    remarks = [f"{table.name} has no row for {_some(lone_files)}"] if lone_files else []
    remarks += [f"{table.name} names {_some(lone_rows)}, for which there is no file"] * bool(
        lone_rows
    )
    found = {}
    for name, values in columns.items():
        blank = "" if isinstance(values[0], str) else float("nan")
        found[name] = [values[rows[0]] if rows else blank for rows in matches[key]]
    del found[key]
    return found, remarks


def column_name(typed: str, taken: Iterable[str]) -> str:
    """The name of a table's column as a coordinate, which netCDF restricts."""
    name = typed.replace("/", " per ").strip()
    return name if name[:1].isalnum() and name not in taken else f"table_{name}"


def _rows(cells: list[str], files: Sequence[str]) -> list[list[int]]:
    """The rows that name each file: by its path, else by its name, else without its suffix."""
    # A spreadsheet turns 007 into 7. That is allowed for, unless it would make two files one.
    keeps_zeros = len({_LEADING_ZEROS.sub("", file) for file in files}) < len(files)

    def spelled(name: str) -> str:
        name = name.replace("\\", "/").casefold()
        return name if keeps_zeros else _LEADING_ZEROS.sub("", name)

    by_path: dict[str, list[int]] = {}
    by_name: dict[str, list[int]] = {}
    for row, cell in enumerate(cells):
        parts = spelled(cell).split("/")
        by_name.setdefault("/".join(parts), []).append(row)
        for first in range(len(parts)):
            by_path.setdefault("/".join(parts[first:]), []).append(row)

    def rows_of(file: PurePath) -> list[int]:
        whole = (by_path.get(each.as_posix()) for each in (file, file.with_suffix("")))
        short = (by_name.get(each) for each in (file.name, file.stem))
        return next(filter(None, [*whole, *short]), [])

    return [rows_of(PurePath(spelled(file))) for file in files]


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
