"""The lines of a text file that hold data. Few are ever looked at, so they stay in one piece."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np

from chaosep.errors import InputError
from chaosep.io.cells import COMMENT, refuse_if_long

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_NUMBER_STARTS = list(b"0123456789+-")
_FILLERS = ' \t\f,;|"\x1a'
_DEEPEST_INDENT = 32  # that is skipped for all lines at once


class Lines(Sequence[str]):
    """`numbers` are their numbers in the file, and `remark` is the last comment above them."""

    def __init__(self, path: Path) -> None:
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
        for k in np.flatnonzero(~is_kept):
            is_kept[k] = bool((line := self[k]).strip(_FILLERS)) and not COMMENT.match(line)
        if not is_kept.any():
            raise InputError("the file holds no data")

        above = (COMMENT.match(self[k]) for k in reversed(range(is_kept.argmax())))
        self.remark = next((mark.string[mark.end() :] for mark in above if mark), "")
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
    # The library's own ranking is made for prose, and misjudges a few signs among many digits.
    readings = charset_normalizer.from_path(path, threshold=1, cp_isolation=_ENCODINGS)
    best = min(readings, key=lambda each: _ENCODINGS.index(each.encoding), default="\0")
    text = unicodedata.normalize("NFKC", str(best))
    if "\0" in text:
        raise InputError("this is not text, nor does its suffix name a format that chaosep reads")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.encode() + b"\n" * (text[-1:] != "\n")
