"""The sheet of a workbook as rows of cells."""

import re
import zipfile
from pathlib import Path
from typing import Any

from chaosep.errors import InputError
from chaosep.io.cells import COMMENT, Cells, refuse_if_long
from chaosep.io.names import chosen
from chaosep.io.options import ReadOptions

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_UNCALCULATED = re.compile(
    rb'<c r="(\w+)"(?: (?!t="str")[^ >]*)*><f(?:[^>]*/>|[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


def sheets_of(path: Path, options: ReadOptions) -> dict[str, Cells]:
    import python_calamine

    if zipfile.is_zipfile(path):
        _check_archive(path)
    try:
        with python_calamine.CalamineWorkbook.from_path(path) as book:
            values = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                for name in book.sheet_names
            }
    except python_calamine.CalamineError as error:
        raise InputError(f"it cannot be read as a workbook: {error}") from None
    return {name: _cells(rows, options) for name, rows in values.items()}


def _check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        refuse_if_long(sum(member.file_size for member in archive.infolist()))
        for sheet in (
            archive.read(name) for name in archive.namelist() if "worksheets/sheet" in name
        ):
            if b"<f" in sheet and (cell := _UNCALCULATED.search(sheet)):
                raise InputError(
                    f"the formula in {cell[1].decode()} has no value; open the workbook in a "
                    "spreadsheet program and save it"
                )


def _cells(values: list[list[Any]], options: ReadOptions) -> Cells:
    rows = [
        [str(cell).strip().removesuffix(".0" * isinstance(cell, float)) for cell in row]
        for row in values
    ]
    filled = [number for number, row in enumerate(rows, 1) if any(row)]
    kept = [k for k in filled if k > options.rows_above and not COMMENT.match(rows[k - 1][0])]
    header = rows[options.header_row - 1] if 0 < (options.header_row or 0) <= len(rows) else None  # type: ignore[operator]
    decimal = options.decimal or "."
    notes = [" ".join(rows[k - 1]) for k in (*filled[:100], *filled[-20:])]
    return Cells(
        [rows[k - 1] for k in kept], kept, filled, decimal, options.missing or (), header, notes
    )


def workbook_cells(path: Path, options: ReadOptions) -> Cells:
    sheets = sheets_of(path, options)
    with_data = [
        name
        for name, cells in sheets.items()
        if sum(cells.is_number(cell) for row in cells.rows[:100] for cell in row) > 5
    ]
    return sheets[chosen(options.variable, list(sheets), with_data, "sheet")]
