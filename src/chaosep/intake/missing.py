"""Missing values: NaN, and numbers such as −99.99 that stand for one."""

import re
from collections.abc import Callable, Collection, Sequence

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError

_CUSTOMARY = re.compile(
    r"-?(9{3,}(\.9*)?|99\.9+|9\.9+e\+(0[6-9]|[1-3]\d)|1e\+(20|3\d)|9\.96921e\+36|3276[78]|2\.14748e\+09)"
    r"|-(99|9\.9+|888+(\.8*)?|777+(\.7*)?)|65535"
)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.I)
_WIDEST_TABLE = 64  # beyond it, the data is a field with one range of values
_FOLDED_ROWS = 128
# A reader's remark on a large array, which a search would take longer than reading does.
UNSEARCHED = "markers of missing values are looked for in the analysis"

Place = Callable[[int, int], str]  # of a sample and a channel


def is_customary(value: float) -> bool:
    return bool(_CUSTOMARY.fullmatch(f"{value:.6g}"))


def markers(values: Array, mentioned: Collection[float] = ()) -> list[float]:
    """The extremes that stand for missing values.

    They are customary and lie further from all other values than those spread, or else the file
    mentions them as missing.
    """
    ends = np.fmin.reduce(values, None), np.fmax.reduce(values, None)
    suspects = [end for end in ends if is_customary(end) or (end and end in mentioned)]
    if not suspects or not (rest := values[np.isfinite(values) & ~np.isin(values, suspects)]).size:
        return []
    rest = np.setdiff1d(rest, deeper := markers(rest, mentioned))
    low, high = float(rest.min()), float(rest.max())
    found = [
        end for end in suspects if end in mentioned or max(low - end, end - high) > high - low > 0
    ]
    return found and found + deeper


def _ends(table: Array) -> list[float]:
    """The extremes of each column. NumPy is slow along short rows, so those are laid end to end."""
    rows, columns = table.shape
    parts = [table, table]
    if table.flags.c_contiguous and rows > _FOLDED_ROWS:
        folded = table[rows % _FOLDED_ROWS :].reshape(-1, _FOLDED_ROWS * columns)
        ends = (each.reduce(folded).reshape(-1, columns) for each in (np.fmin, np.fmax))
        parts = [np.vstack([table[:_FOLDED_ROWS], each]) for each in ends]
    return [*np.fmin.reduce(parts[0]).tolist(), *np.fmax.reduce(parts[1]).tolist()]


def without_markers(
    values: Array, given: Sequence[str] | None = None, mentioned: Collection[float] = ()
) -> tuple[Array, list[float]]:
    """The values with NaN for the given markers, or else for those found; and those markers."""
    if values.dtype.kind not in "iuf":
        return values, []
    is_table = values.ndim == 2 and values.shape[1] <= _WIDEST_TABLE
    parts = list(values.T) if is_table else [values]
    if is_table and given is None and not mentioned and not any(map(is_customary, _ends(values))):
        return values, []
    stated = [float(each) for each in given or () if _NUMBER.fullmatch(each)]
    stated = list(np.array(stated, values.dtype if values.dtype.kind == "f" else float))
    found = [markers(part, mentioned) if given is None else stated for part in parts]
    if not any(found):
        return values, []
    marked = [np.isin(part, each) for part, each in zip(parts, found, strict=True)]
    is_marked = np.transpose(marked) if is_table else marked[0]
    return np.where(is_marked, np.nan, values), np.unique(values[is_marked]).tolist()


def require_complete(data: xr.DataArray, found: list[float], place: Place | None = None) -> None:
    """Refuse NaN and infinity, except in cells that never have a value; say where the first is."""
    if (is_finite := np.isfinite(data.values)).all():
        return
    missing = ~is_finite.reshape(len(data), -1)
    missing &= ~missing.all(axis=0) | missing.all()
    if missing.any():
        sample, cell = np.unravel_index(missing.argmax(), missing.shape)
        where = place(int(sample), int(cell)) if place else _indices(data, int(missing.argmax()))
        raise missing_error(where, int(missing.sum()), found)


def _indices(data: xr.DataArray, flat: int) -> str:
    indices = zip(data.dims, np.unravel_index(flat, data.shape), strict=True)
    return ", ".join(f"{dim} index {i}" for dim, i in indices)


def require_finite(
    data: xr.DataArray, exempt: Array | bool = False, found: Sequence[float] = ()
) -> None:
    """Refuse NaN and infinity outside the `exempt` cells, and say where the first one is."""
    fine = np.isfinite(data.values)
    if not fine.all() and not (fine := fine | exempt).all():
        raise missing_error(_indices(data, int(fine.argmin())), int((~fine).sum()), found)


def missing_error(where: str, count: int, found: Sequence[float]) -> InputError:
    words = f"{where}: the value is missing (NaN) or infinite, {count:,} in all"
    if found:
        words += f"; {', '.join(f'{each:.7g}' for each in found)} is taken to mark a missing value"
        words += " (if it is none, give missing as none when it is read)"
    return InputError(
        f"{words}. Fill them in, cut them out, or give gaps as skip where that is offered"
    )
