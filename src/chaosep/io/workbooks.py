"""The sheets of a workbook, as text with tabs."""

import contextlib
import re
import zipfile
from pathlib import Path
from typing import Any

from chaosep.errors import InputError
from chaosep.io.cells import Cells, sampled
from chaosep.io.dialects import cells_of
from chaosep.io.lines import Lines, refuse_if_long
from chaosep.io.names import chosen
from chaosep.io.options import ReadOptions

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_UNCALCULATED = re.compile(
    rb'<c r="(\w+)"(?: (?!t="str")[^ >]*)*><f(?:[^>]*/>|[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_FEWEST_NUMBERS = 6  # in a sheet of data


def workbook_cells(path: Path, options: ReadOptions) -> Cells:
    sheets = sheets_of(path, options)
    with_data = [name for name, cells in sheets.items() if _numbers(cells) >= _FEWEST_NUMBERS]
    return sheets[chosen(options.variable, list(sheets), with_data, "sheet")]


def sheets_of(path: Path, options: ReadOptions) -> dict[str, Cells]:
    """Those that are not empty."""
    import python_calamine

    if zipfile.is_zipfile(path):
        _check_archive(path)
    sheets = {}
    try:
        with python_calamine.CalamineWorkbook.from_path(path) as book:
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                rows = ("\t".join(map(_text, r)) for r in sheet.to_python(skip_empty_area=False))
                with contextlib.suppress(InputError):
                    sheets[name] = Lines("\n".join(rows), options)
    except python_calamine.CalamineError as error:
        raise InputError(f"it cannot be read as a workbook: {error}") from None
    return {name: cells_of(lines, options, "\t") for name, lines in sheets.items()}


def _check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        refuse_if_long(sum(member.file_size for member in archive.infolist()))
        for sheet in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
            if b"<f" in sheet and (cell := _UNCALCULATED.search(sheet)):
                raise InputError(
                    f"the formula in {cell[1].decode()} has no value; open the workbook in a "
                    "spreadsheet program and save it"
                )


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return " ".join(cell.split()).lstrip("\"'")
    return str(cell).removesuffix(".0")


def _numbers(cells: Cells) -> int:
    return sum(cells.is_number(cell) for k in sampled(len(cells.rows)) for cell in cells.rows[k])
