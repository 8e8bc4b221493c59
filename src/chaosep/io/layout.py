"""Find the body of numbers among the titles and remarks of a table, and the names above it."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from chaosep.errors import InputError
from chaosep.intake.clocks import COUNTER_NAME, TIME_NAME
from chaosep.intake.dates import is_elapsed
from chaosep.io.cells import SPACE, Cells, number, sampled
from chaosep.io.lines import COMMENT
from chaosep.io.options import ReadOptions

# Also with units or odd marks, so that such a column is reported rather than left out as text.
_QUANTITY = re.compile(
    r"(?!\d+\.\d+\.\d{2,4}\b(?![.,]))[(+\-−$€£]*\.?\d[\d.,'’ ]*([eEdD][+\-−]?\d+)?( ?[^\d\s]{1,3})?"
)
_DAMAGED = re.compile(rf"{_QUANTITY.pattern}|[a-z<>~ ]* -?\d+[.,]\d+")  # or like "about 1.5"
_UNIT = re.compile(
    r"[\[(].*[\])]|-|[mµμunkch]?(s|V|A|m|g|Hz|Pa|N|W|T|bar)([/^]\S+)?|°?[CKF]|a\.u\.|%"
    r"|(?i:sec(ond)?s?|min|h|volts?|deg(rees?)?\w?|rad|counts?)"
)
_DIGIT, _STATED = re.compile(r"\d"), re.compile(r"[:=]( |$)")
_MOST_HEADINGS = 4  # rows of names and units
_MOST_STRAY_ROWS = 5  # of nothing but numbers, outside the body; more are another table
_FIRST_ROWS = 40
_FAR = 3  # spreads above the data; so whole numbers may be wavelengths, or a count of the rows


class Layout:
    """The `width` of a table, its `numeric` columns, the rows of its `body`, and its `names`.

    `headings` are the rows of words just above the body.
    """

    def __init__(self, cells: Cells, options: ReadOptions) -> None:
        self._cells, self._options = cells, options
        count = len(cells.rows)
        # Where the user has said that the data begins, it is the rows there that count.
        looked_at = range(min(count, _FIRST_ROWS)) if options.rows_above else sampled(count)
        self.width = usual_width(cells, looked_at)
        usual = [cells.rows[k] for k in looked_at if len(cells.rows[k]) == self.width]
        # Neither titles nor totals show what the columns hold.
        self._find_kinds(usual[len(usual) // 3 : len(usual) - len(usual) // 6])
        self.body = self._body()
        if options.skip_rows is options.header_row is None:
            self._refuse_other_tables()
        above = reversed(range(self.body.start)[-_MOST_HEADINGS:])
        wordy = list(itertools.takewhile(lambda k: not self._numbers(k), above))
        self.names, self.name_row = self._names(wordy)
        self.headings = [cells.rows[k] for k in wordy]
        self.headings += [cells.uncommented(self.name_row)] if self.name_row else []

    def row(self, k: int) -> list[str]:
        """With at least the usual number of cells."""
        row = self._cells.rows[k]
        return row + [""] * (self.width - len(row))

    def _find_kinds(self, rows: list[list[str]]) -> None:
        columns, is_missing = list(zip(*rows, strict=True)), self._cells.is_missing
        found = [[_QUANTITY.fullmatch(c) for c in each if not is_missing(c)] for each in columns]
        self.numeric = [j for j, each in enumerate(found) if 2 * each.count(None) < len(each)]
        if self.numeric[1:] and all(map(is_elapsed, columns[self.numeric[0]])):
            del self.numeric[0]  # a time with its unit, which is read as text
        if not self.numeric:
            raise InputError("found no column of numbers; give delimiter and decimal if it has one")
        leading = range(self.numeric[0])
        self._dated = [j for j in leading if all(map(_DIGIT.search, columns[j]))]
        self._blank = [j for j in leading if not any(columns[j])]

    def _values(self, k: int) -> list[str]:
        row = self.row(k)
        return [row[j] for j in self.numeric]

    def _numbers(self, k: int) -> int:
        return sum(map(self._cells.is_number, self._values(k)))

    def _is_shaped(self, k: int) -> bool:
        """Whether a row has the body's cells, with its dates and blanks where those stand."""
        row = self._cells.rows[k]
        return (
            len(row) > self.numeric[-1]
            and not any(map(self._cells.is_number, row[self.width :]))
            and all(_DIGIT.search(row[j]) for j in self._dated)
            and not any(row[j] for j in self._blank)
        )

    def _is_data(self, k: int) -> bool:
        values, cells = self._values(k), self._cells
        is_a_rule = not self._dated and not any(cell.strip("-–. ") for cell in values)
        is_meant = all(cells.is_number(cell) or cells.is_missing(cell) for cell in values)
        return is_meant and self._is_shaped(k) and (not is_a_rule or self.row(k) == [""])

    def _is_setting(self, k: int) -> bool:
        """Whether it is like `100,,,` or `""`: next to empty, and above the names."""
        below = range(k + 1, min(k + _MOST_HEADINGS, len(self._cells.rows)))
        is_lone = sum(map(bool, self.row(k))) < min(2, len(self.numeric))
        return is_lone and any(self._may_name(j) and not self._is_data(j) for j in below)

    def _is_damaged(self, k: int) -> bool:
        """Whether it has the body's shape and something that is meant as a number."""
        return self._is_shaped(k) and any(map(_QUANTITY.fullmatch, self._values(k)))

    def _body(self) -> slice:
        """A damaged row counts as data, so that it is reported and not dropped."""
        count = len(self._cells.rows)
        rows = filter(self._is_data, range(count))
        first = next(itertools.filterfalse(self._is_setting, rows), None)
        if first is None:  # such as a column of numbers with units
            first = next(filter(self._is_damaged, range(count)), 0)
        last = next(filter(self._is_data, reversed(range(first, count))), first) + 1
        while last < count and self._is_damaged(last) and _DIGIT.search(self.row(last)[0][:2]):
            last += 1
        top = first
        while top and any(map(_DAMAGED.fullmatch, self._values(top - 1))):
            top -= 1
        is_headed = top and self._may_name(top - 1) and not self._names_by_numbers(first - 1)
        if is_headed or self._options.header_row is not None:
            return slice(top, last)
        return slice(first + self._starts_with_names(first), last)

    def _names_by_numbers(self, k: int) -> bool:
        """Whether a row is like `time, 1, 2`, or `, 0, 1` above a count of the rows."""
        first, *others = self.row(k)
        is_named = not first or TIME_NAME.match(first) or COUNTER_NAME.match(first)
        is_label = bool(is_named or 0 in self._dated) and not _DIGIT.search(first)
        is_whole = len(self._cells.rows[k]) == self.width and all(others)
        return is_label and is_whole and self._numbers(k) > 0

    def _starts_with_names(self, first: int) -> bool:
        """With no words above them, numbers may be names. Refuses if the file does not show it."""
        count, cells = len(self._cells.rows), self._cells
        if first and self._is_shaped(first - 1) and not self._names_by_numbers(first - 1):
            values = self._values(first - 1)
            decimals = any(cells.is_number(cell) and cells.decimal in cell for cell in values)
            if 2 * self._numbers(first - 1) + decimals > len(values) == len(cells.rows[first - 1]):
                raise self._doubt(first - 1)
        is_named = (first and self._may_name(first - 1)) or self._commented_names(first)
        if first + 4 > count or is_named or not "".join(self.row(first)).isdecimal():
            return False
        rows = (self._values(k) for k in range(first, count)[:_FIRST_ROWS])
        table = np.array([[number(cell, cells.decimal) for cell in row] for row in rows], float)
        top, below, steps = table[0], table[1:], np.diff(table[:4, 0])
        if not self.row(first)[0] and self._names_by_numbers(first):
            return bool(steps[1] and np.isclose(steps[1], steps[2], rtol=0.5))
        if not (below % 1 > 0).any():
            return False
        counts = self.width > 1 and top[0] < 2 and (np.diff(top) == 1).all()
        counts = counts and not np.allclose(steps, steps[0])
        if counts and top[0] == 0 and self.width > 2:  # as pandas names columns
            return True
        spread = np.ptp(below, axis=0)
        if counts or ((top - below.max(axis=0) > _FAR * spread) & (spread > 0)).any():
            raise self._doubt(first)
        return False

    def _doubt(self, k: int) -> InputError:
        row = self._cells.numbers[k]
        return InputError(
            f"row {row} may hold names or data; give header_row as {row}, or as 0 for no names"
        )

    def _refuse_other_tables(self) -> None:
        cells, body = self._cells, self.body
        outside = itertools.chain(range(body.start), range(body.stop, len(cells.rows)))
        numeric = (k for k in outside if all(map(cells.is_number, filter(None, cells.rows[k]))))
        stray = list(itertools.islice(numeric, _MOST_STRAY_ROWS + 1))
        if len(stray) > _MOST_STRAY_ROWS:
            one, other = sorted(int(cells.numbers[k]) for k in (body.start, stray[0]))
            raise InputError(
                f"tables of numbers begin at rows {one} and {other}; "
                f"give skip_rows as {one - 1} or {other - 1} to choose one"
            )

    def _may_name(self, k: int) -> bool:
        """Whether a row has a word above the last column of numbers, and no number above any."""
        return bool(self._aligned(self._cells.rows[k])[self.numeric[-1]]) and not self._numbers(k)

    def _aligned(self, names: list[str]) -> list[str]:
        """Between spaces, names match the columns only if they are as many, or lack the first."""
        if self._cells.delimiter == SPACE:
            names = ["", *names] if len(names) == self.width - 1 > 1 else names
            names = names if len(names) == self.width else []
        return (names + [""] * self.width)[: self.width]

    def _commented_names(self, first: int) -> int:
        """The number of the comment, one or two lines above a row, that names its columns; or 0."""
        lines, words = self._cells.lines, {}
        for row in lines.filled[lines.filled < lines.numbers[first]][:-3:-1].tolist():
            names = self._cells.uncommented(row)
            fits = len(names) >= self.width and not any(names[self.width :])
            if fits and COMMENT.match(lines.numbered(row)) and not any(map(_STATED.search, names)):
                words[row] = self._words(names)
        return max(words, key=words.__getitem__, default=0)

    def _words(self, names: list[str]) -> int:
        """How many different words above the numbers are no units."""
        return sum(not _UNIT.fullmatch(each) for each in {names[j] for j in self.numeric} - {""})

    def _names(self, wordy: list[int]) -> tuple[list[str], int]:
        """From the heading with the most words, and the number of its row."""
        nothing, first, cells = [""] * self.width, self.body.start, self._cells
        row = self._options.header_row
        is_numbered = first and (self._is_data(first - 1) or self._names_by_numbers(first - 1))
        row = cells.numbers[first - 1] if row is None and is_numbered else row
        candidates = list(filter(self._may_name, wordy))
        if row is not None or not candidates:
            row = self._commented_names(first) if row is None else row
            return self._aligned(cells.uncommented(row)) if row else nothing, row
        rows = {k: self._aligned(cells.rows[k]) for k in wordy}
        best = max(candidates, key=lambda k: self._words(rows[k]))
        higher = rows.get(best - 1, nothing)
        higher = higher if sum(map(bool, higher)) > 1 else nothing  # a title names no column
        return [a or b for a, b in zip(rows[best], higher, strict=True)], cells.numbers[best]


def usual_width(cells: Cells, looked_at: Sequence[int]) -> int:
    """The number of cells in the rows that hold the most numbers."""
    weights = Counter[int]()
    for row in (cells.rows[k] for k in looked_at):
        weights[len(row)] += sum(map(cells.is_number, row))
    return weights.most_common(1)[0][0]
