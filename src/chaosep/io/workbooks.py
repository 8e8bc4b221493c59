"""The sheet of a workbook as rows of cells."""

import zipfile
from pathlib import Path

from chaosep.io.cells import COMMENT, Cells, refuse_if_long
from chaosep.io.names import chosen
from chaosep.io.options import ReadOptions

WORKBOOKS = (".xlsx", ".xlsm")


def sheets_of(path: Path, decimal: str = ".") -> dict[str, Cells]:
    import openpyxl  # slow to import

    with zipfile.ZipFile(path) as archive:
        refuse_if_long(sum(member.file_size for member in archive.infolist()))
    book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    sheets = {}
    for sheet in book.worksheets:
        rows = [["" if cell is None else str(cell).strip() for cell in row] for row in sheet.values]
        numbers = [
            number for number, row in enumerate(rows, 1) if any(row) and not COMMENT.match(row[0])
        ]
        sheets[sheet.title] = Cells([rows[number - 1] for number in numbers], numbers, decimal)
    book.close()
    return sheets


def workbook_cells(path: Path, options: ReadOptions) -> Cells:
    sheets = sheets_of(path, options.decimal or ".")
    with_data = [
        name
        for name, cells in sheets.items()
        if sum(cells.is_number(cell) for row in cells.rows[:100] for cell in row) > 5
    ]
    return sheets[chosen(options.variable, list(sheets), with_data, "sheet")]
