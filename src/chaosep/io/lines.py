"""The lines of a text file that hold data. Few are ever looked at, so they stay in one piece."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np

from chaosep.errors import InputError
from chaosep.io.cells import COMMENT, refuse_if_long
from chaosep.io.options import ReadOptions

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_BROKEN_CELL = re.compile(
    rb'(?<![^,;\t\n])"[^"\n]*(?:""[^"\n]*)*(?:\n[^"\n]*(?:""[^"\n]*)*){1,9}"(?![^,;\t\n])'
)
_NUMBER_STARTS = list(b"0123456789+-")
_FILLERS = ' \t\f,;|"\x1a'
_NOTES = 100  # lines at the top that may say what marks a missing value
_DEEPEST_INDENT = 32  # that is skipped for all lines at once


class Lines(Sequence[str]):
    """`numbers` are their numbers in the file, and `filled` those of all lines that are not empty.

    `remark` is the header that was asked for, or else the last comment above them.
    """

    def __init__(self, path: Path, options: ReadOptions) -> None:
        refuse_if_long(path.stat().st_size)
        self._text = _as_utf_8(path)
        codes = np.frombuffer(self._text, np.uint8)
        self._ends = np.flatnonzero(codes == ord("\n"))
        self._starts = np.r_[0, self._ends[:-1] + 1]

        first = self._starts.copy()
        for _ in range(_DEEPEST_INDENT):
            if not (indented := codes[first] == ord(" ")).any():
                break
            first += indented
        is_kept = np.isin(codes[first], _NUMBER_STARTS, kind="table")
        is_filled = is_kept.copy()
        for k in np.flatnonzero(~is_kept):
            is_filled[k] = bool((line := self[k]).strip(_FILLERS)) or line == '""'  # a lone NaN
            is_kept[k] = is_filled[k] and not COMMENT.match(line)
        is_kept[: options.rows_above] = False
        if not is_kept.any():
            raise InputError("the file holds no data")

        self.filled = np.flatnonzero(is_filled) + 1
        self.notes = [self[k - 1] for k in (*self.filled[:_NOTES], *self.filled[-_NOTES // 5 :])]
        above = (COMMENT.match(self[k]) for k in reversed(range(is_kept.argmax())))
        self.remark = next((mark.string[mark.end() :] for mark in above if mark), "")
        if options.header_row:
            header = self[options.header_row - 1]
            self.remark = header[mark.end() :] if (mark := COMMENT.match(header)) else header
        self.numbers = np.flatnonzero(is_kept) + 1
        self._starts, self._ends = self._starts[is_kept], self._ends[is_kept]

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: Any) -> Any:
        return self._text[self._starts[index] : self._ends[index]].decode()

    def joined(self, chosen: slice) -> bytes:
        """These lines as UTF-8, without the skipped ones among them."""
        starts, ends = self._starts[chosen], self._ends[chosen] + 1
        breaks = np.flatnonzero(starts[1:] != ends[:-1])
        runs = zip(starts[np.r_[0, breaks + 1]], ends[np.r_[breaks, -1]], strict=True)
        return b"".join(self._text[start:end] for start, end in runs)


def _as_utf_8(path: Path) -> bytes:
    """With a line feed at the end of every line."""
    decoded = charset_normalizer.from_path(path, threshold=1, cp_isolation=_ENCODINGS).best()
    text = unicodedata.normalize("NFKC", "\0" if decoded is None else str(decoded))
    if "\0" in text:
        raise InputError("this is not text, nor does its suffix name a format that chaosep reads")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _with_whole_cells(text.encode() + b"\n" * (text[-1:] != "\n"))


def _with_whole_cells(text: bytes) -> bytes:
    """A line break in a quoted cell becomes a space, so that a row is a line."""
    if b'"' not in text:
        return text
    return _BROKEN_CELL.sub(lambda cell: cell[0].replace(b"\n", b" "), text)
