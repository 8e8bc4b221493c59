"""Rows of text cells, and the ways in which people spell numbers in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from chaosep.arrays import Array
from chaosep.errors import InputError

MOST_BYTES = 300_000_000
COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]?\s*($|[,;\t]))|%|//|!)\s*")  # but #N/A is a cell
MISSING = re.compile(r"|[+-]?(nan|inf)|n/?a|null|none|missing|[-–?.]+|#[A-Z/0]+[!?]?", re.I)
_ON_MISSING = re.compile(r"missing|no.?data|fill.?val|undef|absent", re.I)
_NUMBER = {
    mark: re.compile(rf"[+\-−]?(\d+[{mark}]?\d*|[{mark}]\d+)([eEdD][+\-−]?\d+)?") for mark in ".,"
}
_GROUPED = re.compile(r"[+\-−]?\d{1,3}(?P<mark>[,. '’])\d{3}((?P=mark)\d{3})*(?P<point>[.,])\d+")
_TO_PYTHON = str.maketrans("−dD,", "-ee.")
_SAMPLED_ROWS = 40


@dataclass
class Cells:
    """The rows that may hold data, each with its number in the file."""

    rows: Sequence[list[str]]
    numbers: Sequence[int] | Array
    filled_rows: Sequence[int] | Array  # the numbers of all rows that are not empty
    decimal: str = "."
    missing: Sequence[str] = ()  # further words for a missing value
    remark: list[str] | None = None  # the header that was asked for, or the last comment above
    notes: Sequence[str] = ()  # the first and last lines, comments included
    is_spaced: bool = False  # so an empty cell leaves no trace

    def is_missing(self, cell: str) -> bool:
        return bool(MISSING.fullmatch(cell)) or (cell in self.missing and not self.is_number(cell))

    def mentioned_as_missing(self) -> list[float]:
        lines = filter(_ON_MISSING.search, self.notes)
        found = (each[0] for line in lines for each in _NUMBER["."].finditer(line))
        return [float(each.translate(_TO_PYTHON)) for each in found]

    def is_number(self, cell: str) -> bool:
        return number(cell, self.decimal) is not None

    def plain_columns(self, body: slice, is_numeric: list[bool]) -> list[Array] | None:
        """The columns of these rows, if a parser can take them all at once."""
        return None


def number(cell: str, decimal: str) -> float | None:
    """The value of a cell. Only a decimal part shows that other marks separate thousands."""
    if not _NUMBER[decimal].fullmatch(cell):
        match = _GROUPED.fullmatch(cell)
        if not (match and match["mark"] != match["point"] == decimal):
            return None
        cell = cell.replace(match["mark"], "")
    return float(cell.translate(_TO_PYTHON))


def sampled(count: int, first: int = 0) -> range:
    """The indices of a few rows from `first` on, which show what the others are like."""
    return range(first, count, (count - first) // _SAMPLED_ROWS + 1)


def refuse_if_long(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{size / 1e6:,.0f} MB of text exceed the limit of {MOST_BYTES // 10**6} MB; "
            "save the data as netCDF or .npy"
        )
