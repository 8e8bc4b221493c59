"""Find the header and the data among the titles and remarks of a table."""

import itertools
import re
from collections import Counter

import numpy as np

from chaosep.errors import InputError
from chaosep.io.cells import MISSING, Cells, sampled
from chaosep.io.names import TIME_NAME
from chaosep.io.options import ReadOptions

_MEANT_AS_NUMBER = re.compile(r"[+\-−]?\.?\d[\d.,eEdD+\-−]*\S?|[+-]?(nan|inf)|#?n/?a", re.I)
# Also with units or odd marks, so that such a column is reported rather than left out as text.
_QUANTITY = re.compile(
    r"(?!\d+\.\d+\.\d{2,4}\b(?![.,]))[(+\-−$€£]*\.?\d[\d.,'’ ]*([eEdD][+\-−]?\d+)?( ?[^\d\s]{1,3})?"
)
_UNIT = re.compile(r"[\[(].*[\])]|-?|[mµunk]?(s|V|A|m|g|Hz|Pa)|sec|min|h|°?[CK]|a\.u\.|%")
_SURELY_CHANNELS = 32  # so few rows are too few to be the times


def channels_are_rows(rows: int, columns: int, options: ReadOptions) -> bool:
    if options.channels or rows >= columns:
        return options.channels == "rows"
    if rows <= _SURELY_CHANNELS and columns > 2 * rows:
        return True
    raise InputError(
        f"{rows:,} rows of {columns:,} values may be channels or times; "
        "give channels as rows or columns"
    )


def is_turned(cells: Cells, options: ReadOptions) -> bool:
    """Whether each row is a channel."""
    if not cells.rows:
        raise InputError("the file holds no data")
    width, last = _width(cells), cells.rows[-1]
    if not options.channels and len(cells.rows) < width:
        if last[0][:1].isalpha() and not any(cell[:1].isalpha() for cell in cells.rows[0][1:]):
            return True  # each row starts with its name
        if TIME_NAME.match(cells.rows[0][0]) and not cells.is_number(cells.rows[0][-1]):
            return False
    return channels_are_rows(len(cells.rows), width, options)


def turned(cells: Cells) -> tuple[Cells, list[int]]:
    """The columns as rows, and the numbers of the rows that have become columns."""
    width = _width(cells)
    kept = [k for k, row in enumerate(cells.rows) if sum(map(bool, row)) > width / 2]
    columns = itertools.zip_longest(*(cells.rows[k] for k in kept), fillvalue="")
    filled = {k: list(column) for k, column in enumerate(columns, 1) if any(column)}
    return Cells([*filled.values()], [*filled], cells.decimal), [cells.numbers[k] for k in kept]


def _width(cells: Cells) -> int:
    """The number of cells in a usual row."""
    weights = Counter[int]()
    for row in (cells.rows[k] for k in sampled(len(cells.rows))):
        weights[len(row)] += sum(map(cells.is_number, row))
    return weights.most_common(1)[0][0]


class Layout:
    """The `width` of a table, its `numeric` columns, the rows of its `body`, and its `names`."""

    def __init__(self, cells: Cells) -> None:
        self._cells, self.width = cells, _width(cells)
        self.numeric = self._numeric()
        self.body = self._body()
        self.names = self._names()

    def row(self, k: int) -> list[str]:
        """With at least the usual number of cells."""
        row = self._cells.rows[k]
        return row + [""] * (self.width - len(row))

    def _numeric(self) -> list[int]:
        count = len(self._cells.rows)
        columns = zip(*map(self.row, sampled(count, count // 2)), strict=False)
        numeric = [
            j
            for j, column in enumerate(itertools.islice(columns, self.width))
            if 2 * sum(bool(_QUANTITY.fullmatch(cell)) for cell in column)
            > sum(not MISSING.fullmatch(cell) for cell in column)
        ]
        if not numeric:
            raise InputError(
                "found no column of numbers; if there is one, give delimiter and decimal"
            )
        return numeric

    def _values(self, k: int) -> list[str]:
        row = self.row(k)
        return [row[j] for j in self.numeric]

    def _is_whole(self, k: int) -> bool:
        return len(self._cells.rows[k]) > self.numeric[-1]

    def _body(self) -> slice:
        """A damaged row counts as data, so that it is reported and not dropped."""
        last = len(self._cells.rows)
        first = next(filter(self._is_data, range(last)), last)
        while first > 1 and self._is_damaged(first - 1):
            first -= 1
        if first + 1 < last and self._counts_columns(first):
            first += 1
        while last > first and not (
            self._is_data(last - 1) or _MEANT_AS_NUMBER.match(self.row(last - 1)[0])
        ):
            last -= 1
        if first == last:  # such as a lone column of numbers with units
            cell = self._values(-1)[0]
            raise InputError(f"row {self._cells.numbers[-1]}: '{cell[:40]}' is not a number")
        return slice(first, last)

    def _is_data(self, k: int) -> bool:
        values = self._values(k)
        if len(values) == 1:
            return bool(_MEANT_AS_NUMBER.fullmatch(values[0]))
        numbers = sum(map(self._cells.is_number, values))
        is_meant = all(map(_QUANTITY.fullmatch, values)) or (
            self._is_whole(k)
            and all(_MEANT_AS_NUMBER.fullmatch(cell) or MISSING.fullmatch(cell) for cell in values)
        )
        return numbers > len(values) / 2 or (is_meant and numbers > 0)

    def _is_damaged(self, k: int) -> bool:
        """Whether a row with some number stands right under a header."""
        is_number = self._cells.is_number
        return (
            self._is_whole(k)
            and any(is_number(cell) or re.search(r"\d[.,]\d", cell) for cell in self._values(k))
            and all(self._values(k - 1))
            and not any(map(is_number, self.row(k - 1)))
        )

    def _counts_columns(self, k: int) -> bool:
        """Whether a row is a header such as 0, 1, 2 above numbers that are not whole."""
        counts = [int(cell) for cell in self._values(k) if cell.isdecimal()]
        return (
            len(counts) >= max(len(self.numeric) - 1, 2)
            and counts[0] < 2
            and set(np.diff(counts)) == {1}
            and not self._values(k + 1)[-1].lstrip("-").isdecimal()
        )

    def _names(self) -> list[str]:
        fewest = max(len(self.numeric) - 1, 1)
        above = range(self.body.start)[-2:]
        candidates = [self.row(k) for k in above if sum(map(bool, self._values(k))) >= fewest]
        if len(candidates) == 2 and all(_UNIT.fullmatch(cell) for cell in candidates[1]):
            candidates.pop()
        names = candidates[-1] if candidates else self._cells.remark or []
        fits = len(names) >= self.width and not any(names[self.width :])
        return names[: self.width] if fits else [""] * self.width
