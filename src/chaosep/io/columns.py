"""From rows of text cells to named columns of numbers or of text."""

import itertools
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from chaosep.errors import InputError
from chaosep.io.cells import Cells, ungrouped
from chaosep.labelled import Array

_MISSING = re.compile(r"|[+-]?(nan|inf)|n/?a|null|none|missing|[-–?.]+|#[A-Z/0]+[!?]?", re.I)
_MEANT_AS_NUMBER = re.compile(r"[+\-−]?\.?\d[\d.,eEdD+\-−]*\S?|[+-]?(nan|inf)|#?n/?a", re.I)
# Also with units or odd marks, so that such a column is reported rather than left out as text.
_QUANTITY = re.compile(
    r"(?!\d+\.\d+\.\d{2,4}\b(?![.,]))[(+\-−$€£]*\.?\d[\d.,'’ ]*([eEdD][+\-−]?\d+)?( ?[^\d\s]{1,3})?"
)
_UNIT = re.compile(r"[\[(].*[\])]|-?|[mµunk]?(s|V|A|m|g|Hz|Pa)|sec|min|h|°?[CK]|a\.u\.|%")
_TO_PYTHON = {".": str.maketrans("−dD", "-ee"), ",": str.maketrans("−dD,", "-ee.")}


@dataclass(eq=False)
class Column:
    name: str  # empty without a header
    number: int  # from 1, in the file
    values: Array  # floats, or text


@dataclass
class Table:
    columns: list[Column]
    rows: list[int] | range  # the number of each sample's row in the file
    is_turned: bool = False  # the file has a channel in each row

    def place(self, sample: int, column: Column) -> str:
        along, across = ("column", "row") if self.is_turned else ("row", "column")
        name = f" ('{column.name}')" if column.name else ""
        return f"{along} {self.rows[sample]}, {across} {column.number}{name}"


def width_of(cells: Cells) -> int:
    """The number of cells in a usual row."""
    sample = cells.rows[:: len(cells.rows) // 200 + 1]
    weights = Counter[int]()
    for row in sample:
        weights[len(row)] += sum(map(cells.is_number, row))
    return weights.most_common(1)[0][0]


def table_of(cells: Cells, is_turned: bool) -> Table:
    """Find the header and the data among titles and remarks, and convert the numbers."""
    width = width_of(cells)
    places = list(range(1, width + 1))
    if is_turned:
        kept = [k for k, row in enumerate(cells.rows) if sum(map(bool, row)) > width / 2]
        places = [cells.numbers[k] for k in kept]
        rows = [
            list(row) for row in itertools.zip_longest(*(cells.rows[k] for k in kept), fillvalue="")
        ]
        cells = Cells(
            [row for row in rows if any(row)],
            [k for k, row in enumerate(rows, 1) if any(row)],
            cells.decimal,
        )
        width = len(kept)

    rows = [row if len(row) >= width else row + [""] * (width - len(row)) for row in cells.rows]
    sample = rows[len(rows) // 2 :: len(rows) // 100 + 1]
    numeric = [
        j
        for j in range(width)
        if 2 * sum(bool(_QUANTITY.fullmatch(row[j])) for row in sample)
        > sum(not _MISSING.fullmatch(row[j]) for row in sample)
    ]
    if not numeric:
        raise InputError("found no column of numbers; if there is one, give delimiter and decimal")

    first, last = _body(cells, rows, numeric)
    if first == last:  # such as a lone column of numbers with units
        raise InputError(f"row {cells.numbers[-1]}: '{rows[-1][numeric[0]][:40]}' is not a number")
    names = _names(cells, rows[:first], numeric, width)
    table = Table([], cells.numbers[first:last], is_turned)
    for k, row in enumerate(rows[first:last]):
        if len(row) > width and any(row[width:]):
            raise InputError(
                f"row {table.rows[k]} has {len(row)} cells, and the others have {width}"
            )
    for j in range(width):
        texts = [row[j] for row in rows[first:last]]
        if any(texts):
            column = Column(names[j], places[j], np.array(texts, object))
            column.values = _numbers(table, column, cells) if j in numeric else column.values
            table.columns.append(column)
    return table


def _body(cells: Cells, rows: list[list[str]], numeric: list[int]) -> tuple[int, int]:
    """The rows of data. A damaged one counts as data, so that it is reported and not dropped."""

    def is_data(k: int) -> bool:
        row = [rows[k][j] for j in numeric]
        if len(row) == 1:
            return bool(_MEANT_AS_NUMBER.fullmatch(row[0]))
        numbers = sum(map(cells.is_number, row))
        is_whole = len(cells.rows[k]) > numeric[-1] and all(
            _MEANT_AS_NUMBER.fullmatch(cell) or _MISSING.fullmatch(cell) for cell in row
        )
        is_whole |= all(map(_QUANTITY.fullmatch, row))
        return numbers > len(row) / 2 or (is_whole and numbers > 0)

    def is_damaged(k: int) -> bool:
        has_number = any(
            cells.is_number(rows[k][j]) or re.search(r"\d[.,]\d", rows[k][j]) for j in numeric
        )
        under_header = (
            k > 0
            and not any(cells.is_number(cell) for cell in rows[k - 1])
            and all(rows[k - 1][j] for j in numeric)
        )
        return has_number and len(cells.rows[k]) > numeric[-1] and under_header

    first = next((k for k in range(len(rows)) if is_data(k)), len(rows))
    while first and is_damaged(first - 1):
        first -= 1
    if first + 1 < len(rows) and _counts_columns(rows[first], rows[first + 1], numeric):
        first += 1
    last = len(rows)
    while last > first and not is_data(last - 1) and not _MEANT_AS_NUMBER.match(rows[last - 1][0]):
        last -= 1
    return first, last


def _counts_columns(row: list[str], following: list[str], numeric: list[int]) -> bool:
    """Whether a row is a header such as 0, 1, 2 above numbers that are not whole."""
    counts = [int(row[j]) for j in numeric if row[j].isdecimal()]
    is_count = (
        len(counts) >= max(len(numeric) - 1, 2) and counts[0] < 2 and set(np.diff(counts)) == {1}
    )
    return is_count and not following[numeric[-1]].lstrip("-").isdecimal()


def _names(cells: Cells, above: list[list[str]], numeric: list[int], width: int) -> list[str]:
    candidates = [
        row for row in above[-2:] if sum(bool(row[j]) for j in numeric) >= max(len(numeric) - 1, 1)
    ]
    if len(candidates) == 2 and all(_UNIT.fullmatch(cell) for cell in candidates[1]):
        candidates.pop()
    names = candidates[-1] if candidates else cells.remark or []
    return names[:width] if len(names) >= width and not any(names[width:]) else [""] * width


def _numbers(table: Table, column: Column, cells: Cells) -> Array:
    texts = "\n".join(column.values).translate(_TO_PYTHON[cells.decimal]).split("\n")
    try:
        return np.array(texts, float)
    except ValueError:
        for k, cell in enumerate(column.values):
            if _MISSING.fullmatch(cell):
                texts[k] = "nan"
            elif not cells.is_number(cell):
                raise InputError(
                    f"{table.place(k, column)}: '{cell[:40]}' is not a number"
                ) from None
            else:
                texts[k] = ungrouped(cell, cells.decimal).translate(_TO_PYTHON[cells.decimal])
        return np.array(texts, float)
