"""Text files and workbooks as rows of text cells."""

import csv
import re
import unicodedata
import zipfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer

from chaosep.errors import InputError
from chaosep.io.options import ReadOptions
from chaosep.parameters import suggestion

MOST_BYTES = 300_000_000
_COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]?\s*($|[,;\t]))|%|//|!)\s*")  # but #N/A is a cell
_NUMBER = re.compile(r"[+\-−]?(\d+\.?\d*|\.\d+)([eEdD][+\-−]?\d+)?")
_GROUPED = re.compile(r"[+\-−]?\d{1,3}(?P<mark>[,. '’])\d{3}((?P=mark)\d{3})*(?P<point>[.,])\d+")
_SPACE = "space"
_SAMPLED_LINES = 200


@dataclass
class Cells:
    """The rows that hold anything, each with its number in the file."""

    rows: list[list[str]]
    numbers: list[int]
    decimal: str = "."
    remark: list[str] | None = None  # the last comment above them, which may name the columns

    def is_number(self, cell: str) -> bool:
        return _is_number(cell, self.decimal)


def _is_number(cell: str, decimal: str) -> bool:
    cell = ungrouped(cell, decimal)
    return bool(
        _NUMBER.fullmatch(cell.replace(",", ".") if decimal == "," and "." not in cell else cell)
    )


def ungrouped(cell: str, decimal: str) -> str:
    """Without thousands separators. Only a decimal part shows that they are such."""
    match = _GROUPED.fullmatch(cell)
    return (
        cell.replace(match["mark"], "")
        if match and match["mark"] != match["point"] == decimal
        else cell
    )


def _refuse_if_large(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{size / 1e6:,.0f} MB of text exceed the limit of {MOST_BYTES // 10**6} MB; "
            "save the data as netCDF or .npy"
        )


def text_cells(path: Path, options: ReadOptions) -> Cells:
    _refuse_if_large(path.stat().st_size)
    text = unicodedata.normalize("NFKC", str(charset_normalizer.from_path(path).best() or "\0"))
    if "\0" in text:
        raise InputError("this is not text, nor does its suffix name a format that chaosep reads")
    lines: list[str] = []
    numbers, remark = [], ""
    for number, line in enumerate(text.splitlines(), 1):
        if comment := _COMMENT.match(line):
            remark = remark if lines else line[comment.end() :]
        elif line.strip(' \t,;|"\x1a'):
            lines.append(line)
            numbers.append(number)
    if not lines:
        raise InputError("the file holds no data")
    delimiter, decimal = _dialect(lines, options)
    return Cells(_split(lines, delimiter), numbers, decimal, _split([remark], delimiter)[0])


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    if delimiter == _SPACE:
        lines, delimiter = [" ".join(line.split()) for line in lines], " "
    # Line by line, so that a stray quote cannot swallow the rest of the file.
    rows = (
        next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        if '"' in line
        else line.split(delimiter)
        for line in lines
    )
    return [[cell.strip() for cell in row] for row in rows]


def _dialect(lines: list[str], options: ReadOptions) -> tuple[str, str]:
    """The delimiter and decimal mark under which most of the text is numbers."""
    given = {"tab": "\t", r"\t": "\t", " ": _SPACE}.get(options.delimiter or "", options.delimiter)
    if given and given != _SPACE and len(given) != 1:
        raise InputError(f"delimiter should be one character, tab or space, not '{given}'")
    sample = lines[:: len(lines) // _SAMPLED_LINES + 1]
    scores = Counter[tuple[str, str]]()
    for delimiter in [given] if given else [";", "\t", "|", ",", _SPACE]:
        cells = [cell for row in _split(sample, delimiter) for cell in row]
        for decimal in [options.decimal] if options.decimal else ".,":
            if delimiter == decimal and not any('"' in line for line in sample):
                continue
            # Counting digits, not cells, scores "1,5" the same as one number and as two.
            digits = sum(sum(map(str.isdigit, cell)) for cell in cells if _is_number(cell, decimal))
            scores[delimiter, decimal] = digits
    if not scores:
        raise InputError("delimiter and decimal must differ")
    best = [dialect for dialect, score in scores.items() if score == max(scores.values())]

    if best[0][1] == "," and (",", ".") in best and best[0][0] not in "".join(sample):
        heading = next(
            (line for line in reversed(lines[:20]) if not _is_number(line.strip('" '), ",")), None
        )
        if heading is None and not any('"' in line for line in sample):
            raise InputError(
                f"'{lines[0]}' may be two numbers or one with a decimal comma; "
                "give decimal as '.' or ','"
            )
        return (",", ".") if heading and "," in heading else best[0]
    return next((dialect for dialect in best if dialect[0] in "".join(sample[-5:])), best[0])


def workbook_cells(path: Path, options: ReadOptions) -> Cells:
    import openpyxl  # slow to import

    with zipfile.ZipFile(path) as archive:
        _refuse_if_large(sum(member.file_size for member in archive.infolist()))
    book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    sheets = {}
    for sheet in book.worksheets:
        rows = [["" if cell is None else str(cell).strip() for cell in row] for row in sheet.values]
        numbers = [
            number for number, row in enumerate(rows, 1) if any(row) and not _COMMENT.match(row[0])
        ]
        sheets[sheet.title] = Cells(
            [rows[number - 1] for number in numbers], numbers, options.decimal or "."
        )
    book.close()
    with_data = [
        name
        for name, cells in sheets.items()
        if sum(cells.is_number(cell) for row in cells.rows[:100] for cell in row) > 5
    ]
    return sheets[chosen(options.variable, list(sheets), with_data, "sheet")]


def chosen(wanted: str | None, names: list[str], likely: list[str], what: str) -> str:
    """The wanted one of the names, in any letter case, or else the only likely one."""
    if wanted is None:
        if len(likely) != 1:
            found = (
                f"several {what}s, {likely}; choose one as variable"
                if likely
                else f"no {what} of numbers"
            )
            raise InputError(f"the file holds {found}")
        return likely[0]
    matches = [name for name in names if name.casefold() == wanted.casefold()]
    if not matches:
        raise InputError(f"there is no {what} '{wanted}'; {suggestion(wanted, names)}")
    return wanted if wanted in matches else matches[0]
