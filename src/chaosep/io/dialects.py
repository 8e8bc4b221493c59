"""Find the delimiter and the decimal mark of a table."""

import re

from chaosep.errors import InputError
from chaosep.io.cells import SPACE, Cells, number, sampled, split
from chaosep.io.lines import Lines
from chaosep.io.options import ReadOptions

_DELIMITERS = (";", "\t", "|", ",", SPACE)
_SPELLINGS = {"tab": "\t", r"\t": "\t", " ": SPACE, "space": SPACE}
# Numbers within these would count for spaces as the delimiter: 3 May 2001, or words between tabs.
_WORDS = re.compile(r"(\d\d? )?\b[A-Z][a-z]{2,8}\.? (\d\d?,? )?[12]\d{3}\b(?!\.)")
_WORDS_AMONG_TABS = re.compile(r"(?<![^\t])[^\t]*[^\W\deEdD][^\t]*")
_SURE_DELIMITER = re.compile(r"\d[;\t|][+-]?\d")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_HEADING_LINES = 20


def cells_of(lines: Lines, options: ReadOptions, delimiter: str | None = None) -> Cells:
    """Split with the delimiter and the decimal mark under which most of the text is numbers."""
    given = delimiter or _SPELLINGS.get(options.delimiter or "", options.delimiter)
    if given and given != SPACE and len(given) != 1:
        raise InputError(f"delimiter should be one character, tab or space, not '{given}'")
    sample = [_WORDS.sub("x", lines[k]) for k in sampled(len(lines))]
    sample = sample[len(sample) // 6 : len(sample) - len(sample) // 6]  # no titles or footers
    sample = [_WORDS_AMONG_TABS.sub("x", line) if "\t" in line else line for line in sample]
    text = "\n".join(sample)
    is_parted = 2 * sum(bool(_SURE_DELIMITER.search(line)) for line in sample) > len(sample)
    scores = {
        (delimiter, decimal): _digits([split(line, delimiter) for line in sample], decimal)
        for delimiter in (
            [given] if given else [d for d in _DELIMITERS if d != "," or not is_parted]
        )
        for decimal in options.decimal or ".,"
        if delimiter != decimal or '"' in text
    }
    if not scores:
        raise InputError("delimiter and decimal must differ")
    best = [dialect for dialect, score in scores.items() if score == max(scores.values())]
    is_spaced = re.search(r"\d \d", text) and " " in lines[0].strip()  # 1 234.5 is two numbers then
    present = (each for each in best if (is_spaced if each[0] == SPACE else each[0] in text))
    delimiter, decimal = next(present, best[0])
    if best[0][1] == "," and (",", ".") in best and best[0][0] not in text:
        delimiter, decimal = (",", ".") if _commas_part_columns(lines, '"' in text) else best[0]
    elif (delimiter, ",") in best and delimiter != "," and "." not in text:  # mostly whole numbers
        body = lines.joined(slice(len(lines) // 6, None))
        decimal = "," if b"," in body and b"." not in body else decimal
    if decimal == "," and not options.decimal:
        _refuse_thousands([split(line, delimiter) for line in sample], delimiter)
    return Cells(lines, delimiter, decimal, options.missing or ())


def _digits(rows: list[list[str]], decimal: str) -> int:
    """Counting digits, not cells, scores "1,5" the same as one number and as two."""
    numbers = (cell for row in rows for cell in row if number(cell, decimal) is not None)
    return sum(map(str.isdigit, "".join(numbers)))


def _commas_part_columns(lines: Lines, is_quoted: bool) -> bool:
    """Where every line is like 1,5, only the heading can tell."""
    first = (lines[k].strip('" \t') for k in range(len(lines))[:_HEADING_LINES])
    headings = [line for line in first if number(line, ",") is None and line.strip("-=*_ ")]
    if not headings and not is_quoted:
        raise InputError(
            f"'{lines[0]}' may be two numbers or one with a decimal comma; "
            "give decimal as '.' or ','"
        )
    return bool(headings) and "," in headings[-1]


def _refuse_thousands(rows: list[list[str]], delimiter: str) -> None:
    """1,234 is in doubt between commas or beside 987, unless a cell like 0,5 shows the mark."""
    cells = [(j, cell) for row in rows for j, cell in enumerate(row) if number(cell, ",")]
    marked = {cell: j for j, cell in cells if "," in cell}
    is_mixed = any(re.fullmatch(r"-?\d{3}", cell) and j in marked.values() for j, cell in cells)
    if marked and all(map(_THOUSANDS.fullmatch, marked)) and (is_mixed or delimiter == ","):
        raise InputError(
            f"'{min(marked)}' may have a decimal comma or a thousands separator; "
            "give decimal as ',', or save the numbers without separators"
        )
