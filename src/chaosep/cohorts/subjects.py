"""A small table of words and numbers, such as one with a row for each subject."""

import csv
import zipfile
from pathlib import Path
from typing import Any

from chaosep.errors import InputError
from chaosep.io.cells import MISSING, number
from chaosep.io.lines import Lines
from chaosep.io.options import ReadOptions
from chaosep.io.workbooks import WORKBOOKS, sheets_of

_DELIMITERS = ";\t|,"


def read_subjects(path: Path) -> tuple[dict[str, list[Any]], dict[str, list[str]]]:
    """The columns by their names: as numbers where all cells are, and as they were typed."""
    try:
        rows = _rows(path)
    except (OSError, InputError, csv.Error, zipfile.BadZipFile, KeyError) as error:
        raise InputError(f"{path}: {error}") from None
    filled = [sum(map(bool, row)) for row in rows]
    top = next((k for k, count in enumerate(filled) if count > 1), len(rows))  # below any titles
    if len(rows) < top + 2:
        raise InputError(f"{path}: it needs a row of column names, and a row for each file below")
    header, *body = rows[top:]
    for row in body:
        if any(row[len(header) :]):
            raise InputError(f"{path}: the row of '{row[0]}' has more cells than there are names")
    cells = zip(*(row + [""] * len(header) for row in body), strict=False)
    typed: dict[str, list[str]] = {}
    for place, (name, column) in enumerate(zip(header, cells, strict=False), 1):
        if name in typed:
            raise InputError(f"{path}: two columns are named '{name}'")
        if name or any(column):
            typed[name or f"column_{place}"] = list(column)
    return {name: _values(column) for name, column in typed.items()}, typed


def _rows(path: Path) -> list[list[str]]:
    if path.suffix.lower() in WORKBOOKS:
        return next(
            (list(each.rows) for each in sheets_of(path, ReadOptions()).values() if each.rows), []
        )
    lines = list(Lines(path, ReadOptions()))
    # The delimiter stands in every row, while a decimal comma is not in the names.
    delimiter = max(_DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
    if delimiter not in lines[-1]:
        return [line.split() for line in lines]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in reader]


def _values(cells: list[str]) -> list[Any]:
    """Codes such as 007 stay text."""
    if any(cell[:1] == "0" and cell[1:2].isdigit() for cell in cells):
        return cells
    for decimal in ".,":
        values = [
            float("nan") if MISSING.fullmatch(cell) else number(cell, decimal) for cell in cells
        ]
        if None not in values and not all(map(MISSING.fullmatch, cells)):
            return [int(cell) for cell in cells] if all(map(_is_small_whole, cells)) else values
    return cells


def _is_small_whole(cell: str) -> bool:
    return cell.removeprefix("-").isdecimal() and len(cell) < 19
