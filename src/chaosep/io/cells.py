"""Rows of text cells, and the ways in which people spell numbers in them."""

import csv
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from chaosep.io.lines import COMMENT, Lines

SPACE = r"\s+"
MISSING = re.compile(r"|[+-]?(nan|inf)|n/?a|null|none|missing|[-–?.]+|#[A-Z/0]+[!?]?", re.I)
NUMBER = {
    mark: re.compile(rf"[+\-−]?(\d+{fraction}|[{mark}]\d+)([eEdD][+\-−]?\d+)?")
    for mark, fraction in ((".", r"(\.\d*)?"), (",", r"(,\d+)?"))
}
_GROUPED = re.compile(r"[+\-−]?\d{1,3}(?P<mark>[,. '’])\d{3}((?P=mark)\d{3})*(?P<point>[.,])\d+")
_TO_PYTHON = str.maketrans("−dD,", "-ee.")
_SAMPLED_ROWS = 40


@dataclass
class Rows(Sequence[list[str]]):
    """Lines that are split only when they are looked at."""

    lines: Lines
    delimiter: str

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, index: Any) -> Any:
        return split(self.lines[index], self.delimiter)


class Cells:
    """The `rows` that may hold data, and their `numbers` in the file."""

    def __init__(self, lines: Lines, delimiter: str, decimal: str, missing: Sequence[str]) -> None:
        self.lines, self.numbers, self.rows = lines, lines.numbers, Rows(lines, delimiter)
        self.delimiter, self.decimal, self.missing = delimiter, decimal, missing

    def is_number(self, cell: str) -> bool:
        return number(cell, self.decimal) is not None

    def is_missing(self, cell: str) -> bool:
        return bool(MISSING.fullmatch(cell)) or (cell in self.missing and not self.is_number(cell))

    def uncommented(self, row_number: int) -> list[str]:
        line = self.lines.numbered(row_number)
        return split(line[mark.end() :] if (mark := COMMENT.match(line)) else line, self.delimiter)


def split(line: str, delimiter: str) -> list[str]:
    """Line by line, so that a stray quote cannot swallow the rest of the file."""
    if delimiter == SPACE:
        line, delimiter = " ".join(line.split()), " "
    if '"' not in line and "'" not in line:
        return [cell.strip() for cell in line.split(delimiter)]
    quote = '"' if '"' in line else "'"
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, quotechar=quote))
    return [cell.strip() for cell in cells]


def number(cell: str, decimal: str) -> float | None:
    """The value of a cell. Only a decimal part shows that other marks separate thousands."""
    if not NUMBER[decimal].fullmatch(cell):
        match = _GROUPED.fullmatch(cell)
        if not (match and match["mark"] != match["point"] == decimal):
            return None
        cell = cell.replace(match["mark"], "")
    return float(cell.translate(_TO_PYTHON))


def sampled(count: int) -> list[int]:
    """The indices of a few rows. A fixed stride could meet nothing but whole seconds."""
    return sorted(random.Random(0).sample(range(count), min(count, _SAMPLED_ROWS)))
