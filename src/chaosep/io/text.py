"""Text files as rows of cells."""

import csv
import io
import itertools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.io.cells import Cells, number, sampled
from chaosep.io.lines import Lines
from chaosep.io.options import ReadOptions

_SPACE = r"\s+"
_DELIMITERS = (";", "\t", "|", ",", _SPACE)
_SPELLINGS = {"tab": "\t", r"\t": "\t", " ": _SPACE, "space": _SPACE}
_HEADING_LINES = 20


class _Rows(Sequence[list[str]]):
    """Lines that are split only when they are looked at."""

    def __init__(self, lines: Lines, delimiter: str) -> None:
        self.lines, self.delimiter = lines, delimiter

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, index: Any) -> Any:
        return _split(self.lines[index], self.delimiter)


class _Text(Cells):
    rows: _Rows

    def plain_columns(self, body: slice, is_numeric: list[bool]) -> list[Array] | None:
        try:
            frame = pd.read_csv(
                io.BytesIO(self.rows.lines.joined(body)),
                sep=self.rows.delimiter,
                decimal=self.decimal,
                dtype={j: float if numeric else object for j, numeric in enumerate(is_numeric)},
                header=None,
                engine="c",
                na_filter=False,
                skipinitialspace=True,
            )
        except ValueError:
            return None
        if frame.shape != (body.stop - body.start, len(is_numeric)):
            return None
        return [
            values if numeric else np.array([cell.strip(" \t'") for cell in values], object)
            for numeric, values in zip(
                is_numeric, (frame[j].to_numpy() for j in frame), strict=True
            )
        ]


def text_cells(path: Path, options: ReadOptions) -> Cells:
    lines = Lines(path, options)
    delimiter, decimal = _dialect(lines, options)
    rows, remark = _Rows(lines, delimiter), _split(lines.remark, delimiter)
    missing, is_spaced = options.missing or (), delimiter == _SPACE
    return _Text(
        rows, lines.numbers, lines.filled, decimal, missing, remark, lines.notes, is_spaced
    )


def _split(line: str, delimiter: str) -> list[str]:
    """Line by line, so that a stray quote cannot swallow the rest of the file."""
    if delimiter == _SPACE:
        line, delimiter = " ".join(line.split()), " "
    if '"' not in line and "'" not in line:
        return [cell.strip() for cell in line.split(delimiter)]
    quote = '"' if '"' in line else "'"
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, quotechar=quote))
    return [cell.strip() for cell in cells]


def _dialect(lines: Lines, options: ReadOptions) -> tuple[str, str]:
    """The delimiter and decimal mark under which most of the text is numbers."""
    given = _SPELLINGS.get(options.delimiter or "", options.delimiter)
    if given and given != _SPACE and len(given) != 1:
        raise InputError(f"delimiter should be one character, tab or space, not '{given}'")
    sample = [lines[k] for k in sampled(len(lines))]
    is_quoted = any('"' in line for line in sample)
    scores = Counter[tuple[str, str]]()
    for delimiter in [given] if given else _DELIMITERS:
        cells = [cell for line in sample for cell in _split(line, delimiter)]
        for decimal in options.decimal or ".,":
            if delimiter != decimal or is_quoted:
                # Counting digits, not cells, scores "1,5" the same as one number and as two.
                numbers = "".join(cell for cell in cells if number(cell, decimal) is not None)
                scores[delimiter, decimal] = sum(map(numbers.count, "0123456789"))
    if not scores:
        raise InputError("delimiter and decimal must differ")
    best = [dialect for dialect, score in scores.items() if score == max(scores.values())]

    if best[0][1] == "," and (",", ".") in best and best[0][0] not in "".join(sample):
        return (",", ".") if _commas_part_columns(lines, is_quoted) else best[0]
    return next((dialect for dialect in best if dialect[0] in "".join(sample[-5:])), best[0])


def _commas_part_columns(lines: Lines, is_quoted: bool) -> bool:
    """Where every line is like 1,5, only the heading can tell."""
    headings = [
        line
        for line in itertools.islice(lines, _HEADING_LINES)
        if number(line.strip('" '), ",") is None
    ]
    if not headings and not is_quoted:
        raise InputError(
            f"'{lines[0]}' may be two numbers or one with a decimal comma; "
            "give decimal as '.' or ','"
        )
    return bool(headings) and "," in headings[-1]
