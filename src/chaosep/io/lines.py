"""The lines of a table that hold data. Few are ever looked at, so they stay in one piece."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np

from chaosep.errors import InputError
from chaosep.io.options import ReadOptions

MOST_BYTES = 300_000_000
COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]?\s*($|[,;\t]))|%|//|!)\s*")  # but #N/A is a cell
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_LOOKALIKES = re.compile("[\xa0\u2000-\u200a\u202f\u3000\uff01-\uff5e]+")  # of ASCII characters
_BROKEN_CELL = re.compile(
    r'"(?<![^,;\t\n]")[^"\n]*+(?:""[^"\n]*+)*+(?:\n[^"\n]*+(?:""[^"\n]*+)*+){1,9}"(?![^,;\t\n])'
)
_STARTS_NUMBER = np.isin(range(256), list(b"0123456789+-"))
_FILLERS = ' \t\f,;|"\x1a'
_DEEPEST_INDENT = 32  # that is skipped for all lines at once


class Lines(Sequence[str]):
    """Of a file or a text. `numbers` count from 1; `filled` has those of comments and so on too."""

    def __init__(self, source: Path | str, options: ReadOptions) -> None:
        self._text = _tidied(source if isinstance(source, str) else _decoded(source)).encode()
        codes = np.frombuffer(self._text, np.uint8)
        self._starts = np.r_[0, np.flatnonzero(codes == ord("\n")) + 1]

        first = self._starts[:-1].copy()
        for _ in range(_DEEPEST_INDENT):
            leads = codes.take(first)
            if not (indented := (leads == ord(" ")) | (leads == ord('"'))).any():
                break
            first += indented
        is_kept = _STARTS_NUMBER.take(leads)
        is_filled = is_kept.copy()
        for k in np.flatnonzero(~is_kept).tolist():
            line = self.numbered(k + 1)
            is_filled[k] = bool(line.strip(_FILLERS)) or line == '""'  # a lone NaN
            is_kept[k] = is_filled[k] and not COMMENT.match(line)
        is_kept[: options.rows_above] = False
        if not is_kept.any():
            raise InputError("the file holds no data")
        self.numbers = np.flatnonzero(np.r_[False, is_kept])
        self.filled = np.flatnonzero(np.r_[False, is_filled])

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Any) -> Any:
        return self.numbered(self.numbers[index])

    def numbered(self, number: int) -> str:
        return self._text[self._starts[number - 1] : self._starts[number] - 1].decode()

    def joined(self, chosen: slice) -> bytes:
        """These lines as UTF-8, without the skipped ones among them."""
        numbers = self.numbers[chosen]
        breaks = np.flatnonzero(np.diff(numbers) > 1)
        runs = zip(numbers[np.r_[0, breaks + 1]], numbers[np.r_[breaks, -1]], strict=True)
        return b"".join(self._text[self._starts[a - 1] : self._starts[b]] for a, b in runs)


def refuse_if_long(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{size / 1e6:,.0f} MB of text exceed the limit of {MOST_BYTES // 10**6} MB; "
            "save the data as netCDF or .npy"
        )


def _decoded(path: Path) -> str:
    refuse_if_long(path.stat().st_size)
    # With no chunk to judge as prose, which a table is not, an encoding need only be valid.
    text = str(charset_normalizer.from_path(path, chunk_size=0, cp_isolation=_ENCODINGS).best())
    if "\0" in text:
        raise InputError("this is not text, nor does its suffix name a format that chaosep reads")
    return text


def _tidied(text: str) -> str:
    """With a line feed at the end of every row, and none within a quoted cell."""
    if not text.isascii():
        text = _LOOKALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if '"' in text:
        text = _BROKEN_CELL.sub(lambda cell: cell[0].replace("\n", " "), text)
    return text if text.endswith("\n") else f"{text}\n"
