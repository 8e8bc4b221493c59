"""Missing values: NaN, and numbers such as −99.99 that stand for one."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.gaps import SKIP_OR, missing_values, remedy

_CUSTOMARY = re.compile(
    r"-?(9{3,}(\.9*)?|99\.9+|9\.9+e\+(0[6-9]|[1-3]\d)|1e\+(20|3\d)|9\.96921e\+36|3276[78]|2\.14748e\+09)"
    r"|-(99|9\.9+|888+(\.8*)?|777+(\.7*)?)|65535"
    r"|-?(3\.40282e\+38|1\.79769e\+308)"  # the largest floats
)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.I)
_WIDEST_TABLE = 64  # beyond it, the data is a field with one range of values
_FOLDED_ROWS = 128
_FAR = 2  # times the range of the other values
_SHORT_CYCLE = 4  # samples
_FEWEST_LEVELS = 20  # of a continuous quantity
_SCATTERED = np.arange(50) * (5**0.5 - 1) / 2 % 1  # places that no period keeps step with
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


def _ends(table: Array) -> Array:
    """The extremes of each column. NumPy is slow along short rows, so those are laid end to end."""
    rows, columns = table.shape
    parts = [table, table]
    if table.flags.c_contiguous and rows > _FOLDED_ROWS:
        folded = table[rows % _FOLDED_ROWS :].reshape(-1, _FOLDED_ROWS * columns)
        ends = (each.reduce(folded).reshape(-1, columns) for each in (np.fmin, np.fmax))
        parts = [np.vstack([table[:_FOLDED_ROWS], each]) for each in ends]
    return np.array([np.fmin.reduce(parts[0]), np.fmax.reduce(parts[1])])


def without_markers(
    values: Array, given: Sequence[str] | None = None, mentioned: Collection[float] = ()
) -> tuple[Array, list[float]]:
    """The values with NaN for the given markers, or else for those found; and those markers."""
    if values.dtype.kind not in "iuf":
        return values, []
    if given is not None:
        stated = [float(each) for each in given if _NUMBER.fullmatch(each)]
        kind = values.dtype if values.dtype.kind == "f" else float
        return _blanked(values, np.isin(values, np.array(stated, kind)))
    is_table = values.ndim == 2 and values.shape[1] <= _WIDEST_TABLE

    def parts_and_ends() -> tuple[Array, Array]:
        if is_table:
            return values.T, _ends(values)
        return values[None], np.array([np.fmin.reduce(values, None), np.fmax.reduce(values, None)])[
            :, None
        ]

    (parts, ends), found = parts_and_ends(), list[float]()
    if mentioned or any(map(is_customary, ends.ravel().tolist())):
        marked = [np.isin(part, markers(part, mentioned)) for part in parts]
        values, found = _blanked(values, np.transpose(marked) if is_table else marked[0])
        parts, ends = parts_and_ends()
    for part, its_ends in _far_ends(parts, ends):
        _refuse_likely_marker(part, its_ends)
    return values, found


def _blanked(values: Array, is_marked: Array) -> tuple[Array, list[float]]:
    if not is_marked.any():
        return values, []
    return np.where(is_marked, np.nan, values), np.unique(values[is_marked]).tolist()


def _far_ends(parts: Array, ends: Array) -> Iterator[tuple[Array, Array]]:
    """The parts with an extreme that is worth a search, to judge by a few of their values."""
    places = np.unravel_index((_SCATTERED * parts[0].size).astype(int), parts.shape[1:])
    for k, (some, least, most) in enumerate(
        zip(parts[:, *places].tolist(), *ends.tolist(), strict=True)
    ):
        inner = sorted([value for value in some if least < value < most])
        if inner and (_is_far(least, inner[0], inner[-1]) or _is_far(most, inner[0], inner[-1])):
            yield parts[k], ends[:, k]


def _is_far(value: float, low: float, high: float) -> bool:
    return max(low - value, value - high) > _FAR * (high - low) > 0


def _refuse_likely_marker(values: Array, ends: Array) -> None:
    """Spikes differ in height, a clipped signal comes near its limit, and zero may mean off."""
    repeated = [end for end in ends if 0 < abs(end) < np.inf and _is_scattered(values == end)]
    if not repeated:
        return
    levels = np.unique(values[np.isfinite(values) & ~np.isin(values, repeated)])
    if len(levels) < _FEWEST_LEVELS:
        return
    low, high = float(levels[0]), float(levels[-1])
    for end in repeated:
        if _is_far(float(end), low, high):
            raise InputError(
                f"{end!s} occurs {(values == end).sum():,} times, far outside the other values "
                f"({low:.4g} to {high:.4g}), so it may mark a missing value; give missing as "
                f"{end!s} or as none when it is read (in Python: put NaN for it, or pass a "
                "DataArray with the attribute reading='checked')"
            )


def _is_scattered(marked: Array) -> bool:
    """More than once, and not at every turn of a short cycle, as the peak of sin(πt/2) is."""
    steps = np.diff(np.flatnonzero(marked))
    is_cycle = len(steps) > _FEWEST_LEVELS and not np.ptp(steps) and 1 < steps[0] <= _SHORT_CYCLE
    return len(steps) > 0 and not (is_cycle and marked.ndim == 1)


def require_complete(
    data: xr.DataArray, found: list[float], place: Place | None = None, first: int = 0
) -> None:
    """Refuse NaN and infinity, except in cells that never have a value; say where the first is."""
    if not np.isfinite(data.values).all() and (missing := missing_values(data)).any():
        sample, cell = np.unravel_index(missing.argmax(), missing.shape)
        where = place(int(sample), int(cell)) if place else _indices(data, int(missing.argmax()))
        raise _missing_error(where, int(missing.sum()), found, remedy(data, missing, first))


def _indices(data: xr.DataArray, flat: int) -> str:
    indices = zip(data.dims, np.unravel_index(flat, data.shape), strict=True)
    return ", ".join(f"{dim} index {i}" for dim, i in indices)


def require_finite(
    data: xr.DataArray, exempt: Array | bool = False, found: Sequence[float] = ()
) -> None:
    """Refuse NaN and infinity outside the `exempt` cells, and say where the first one is."""
    fine = np.isfinite(data.values)
    if not fine.all() and not (fine := fine | exempt).all():
        is_timed = data.ndim == 1 or data.dims[0] == "time"
        advice = remedy(data, ~fine) if is_timed else f"{SKIP_OR}cut them out"
        raise _missing_error(_indices(data, int(fine.argmin())), int((~fine).sum()), found, advice)


def _missing_error(where: str, count: int, found: Sequence[float], advice: str) -> InputError:
    words = f"{where}: the value is missing (NaN) or infinite, {count:,} in all"
    if found:
        words += f"; {', '.join(f'{each:.7g}' for each in found)} is taken to mark a missing value"
        words += " (if it is none, give missing as none when it is read)"
    return InputError(f"{words}. Fill them in, or {advice}")
