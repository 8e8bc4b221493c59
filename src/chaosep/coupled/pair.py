"""From what the user passes to two series of plain numbers on one clock."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.options import Gaps
from chaosep.intake.series import labelled, refuse_if_turned
from chaosep.intake.steps import numbers_rows
from chaosep.labelled import Data, is_dated, is_time_like
from chaosep.recurrence.batch import Batch, as_fields
from chaosep.recurrence.problem import require_same_times

FEWEST_SAMPLES, MOST_SAMPLES = 200, 2_000_000
MOST_CATEGORIES = 1000
_MOST_COLUMNS = 12  # for categories; the rarer ones share the last
_DIGITS = 7  # equal values stay equal, whatever their units did to their last bits
_NUMBERS = ("floating", "integer", "mixed-integer-float")
_BULK = (0.005, 0.995)  # quantiles


@dataclass(frozen=True)
class Series:
    """`values` are standardised numbers, or the indices of `labels`. Gaps are NaN."""

    name: str
    values: Array
    labels: Array | None = None

    @cached_property
    def whole(self) -> Array:
        return ~np.isnan(self.values)

    @cached_property
    def columns(self) -> Array:
        """(time, column): the number, or a column for each category, the commonest first."""
        if self.labels is None:
            return self.values[:, None].astype(np.float32)
        kinds = np.arange(min(len(self.labels), _MOST_COLUMNS))
        columns = (self.values[:, None].clip(max=kinds[-1]) == kinds).astype(np.float32)
        columns[~self.whole] = np.nan
        return columns

    def marks(self, label: int) -> Array:
        """(time, 1): where the category is this one."""
        return np.where(self.whole, self.values == label, np.nan)[:, None]


def paired(x: Data, y: Data | None, gaps: Gaps) -> tuple[Series, Series, xr.DataArray]:
    """The two series, and the one whose time coordinate they share."""
    given = _two_channels(x) if y is None else [x, y]
    fields = [_one_series(each, role) for each, role in zip(given, "xy", strict=True)]
    names = ["" if field.name is None else str(field.name) for field in fields]
    if not all(names) or names[0] == names[1] or any(map(str.isdigit, names)):
        names = ["x", "y"]
    (first, one), (second, other) = (
        _read(field, name, gaps) for field, name in zip(fields, names, strict=True)
    )
    require_same_times(one, other)
    if len(one) != len(other):
        raise InputError(
            f"{names[0]} has {len(one):,} samples and {names[1]} has {len(other):,}; "
            "keep the stretch that they share"
        )
    shared = np.flatnonzero(first.whole & second.whole)
    if len(shared) < FEWEST_SAMPLES:
        raise InputError(
            f"the series are too short: coupling needs {FEWEST_SAMPLES} samples at which both "
            f"are known, not {len(shared)}"
        )
    kept = slice(shared[0], shared[-1] + 1)
    first, second = (replace(each, values=each.values[kept]) for each in (first, second))
    for series in first, second:
        if np.nanmin(series.values) == np.nanmax(series.values):
            raise InputError(f"{series.name} is constant, so it cannot show coupling")
    return first, second, one if _has_clock(one) else other


def _two_channels(data: Data) -> list[Data]:
    refuse_if_turned(data, 2)
    if isinstance(data, pd.DataFrame) and data.shape[1] == 2:
        kinds = {dtype.kind for dtype in data.dtypes}
        if "O" in kinds and "M" not in kinds:  # categories; in a wider table, text labels the rows
            return [data.iloc[:, 0], data.iloc[:, 1]]
    field = labelled(data)
    if field.ndim != 2 or field.shape[1] != 2:
        raise InputError(
            f"coupling takes two series, or data with exactly two channels, not the shape "
            f"{field.shape}; choose two columns"
        )
    names = field[field.dims[1]].values
    return [field[:, k].rename(str(name)) for k, name in enumerate(names)]


def _one_series(data: Data, role: str) -> xr.DataArray:
    field = labelled(data)
    if field.size != len(field):
        raise InputError(f"{role} must be one series, not an array of shape {field.shape}")
    if len(field) > MOST_SAMPLES:
        raise InputError(
            f"{len(field):,} samples exceed the limit of {MOST_SAMPLES:,}; "
            "thin the series or analyse them in parts"
        )
    if field.ndim == 2 and field.name is None:
        field = field.rename(str(field[field.dims[1]].item()))
    return field.squeeze(field.dims[1:], drop=True)


def _read(field: xr.DataArray, name: str, gaps: Gaps) -> tuple[Series, xr.DataArray]:
    if field.dtype.kind == "O" and pd.api.types.infer_dtype(field.values) in _NUMBERS:
        field = field.copy(data=pd.to_numeric(field.values).astype(float))
    (coded,), has_categories = as_fields([field], None)
    try:
        batch = Batch(coded, None, gaps)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    whole = np.ones(len(batch.data), bool) if batch.whole is None else batch.whole[0]
    if has_categories:
        values, labels = _categories(batch.values.ravel(), coded.values, field.values, name)
        return Series(name, np.where(whole, values, np.nan), labels), batch.data
    batch.values = _without_outliers(batch.values, whole)
    batch.standardise()
    return Series(name, np.where(whole, batch.values.ravel().round(_DIGITS), np.nan)), batch.data


def _without_outliers(values: Array, whole: Array) -> Array:
    """Drawn in to the width of the bulk beyond it, so that they cannot rule the forecasts."""
    low, high = np.quantile(values.ravel()[whole], _BULK)
    return values.clip(2 * low - high, 2 * high - low) if low < high else values


def _categories(values: Array, codes: Array, texts: Array, name: str) -> tuple[Array, Array]:
    """The values numbered from the commonest, and their labels. `codes` stand for `texts`."""
    is_known = ~np.isnan(codes)
    kinds, firsts, counts = np.unique(codes[is_known], return_index=True, return_counts=True)
    if len(kinds) > MOST_CATEGORIES:
        raise InputError(
            f"{name} is text with {len(kinds):,} categories, over the limit of "
            f"{MOST_CATEGORIES:,}; merge the rare ones, or convert it to numbers"
        )
    order = np.argsort(-counts, kind="stable")
    labels = texts[is_known][firsts[order]].astype(object)
    return np.argsort(order)[np.searchsorted(kinds, values)], labels


def _has_clock(series: xr.DataArray) -> bool:
    time = series[series.dims[0]].values
    return is_time_like(time) and not numbers_rows(time)


def lag_unit(clock: xr.DataArray) -> str:
    """Empty if the time does not name one."""
    if not _has_clock(clock):
        return "samples"
    time = clock[clock.dims[0]]
    return "days" if time.dtype.kind == "m" or is_dated(time) else str(time.attrs.get("units", ""))
