"""Rows of text cells, and the ways in which people spell numbers in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from chaosep.arrays import Array
from chaosep.errors import InputError

MOST_BYTES = 300_000_000
COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]?\s*($|[,;\t]))|%|//|!)\s*")  # but #N/A is a cell
MISSING = re.compile(r"|[+-]?(nan|inf)|n/?a|null|none|missing|[-–?.]+|#[A-Z/0]+[!?]?", re.I)
_NUMBER = {
    mark: re.compile(rf"[+\-−]?(\d+[{mark}]?\d*|[{mark}]\d+)([eEdD][+\-−]?\d+)?") for mark in ".,"
}
_GROUPED = re.compile(r"[+\-−]?\d{1,3}(?P<mark>[,. '’])\d{3}((?P=mark)\d{3})*(?P<point>[.,])\d+")
_TO_PYTHON = str.maketrans("−dD,", "-ee.")
_SAMPLED_ROWS = 40


@dataclass
class Cells:
    """The rows that hold anything, each with its number in the file."""

    rows: Sequence[list[str]]
    numbers: Sequence[int] | Array
    decimal: str = "."
    remark: list[str] | None = None  # the last comment above them, which may name the columns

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
