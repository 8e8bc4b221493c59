"""Find the time among columns, and check that it runs evenly."""

import re
import warnings

import numpy as np
import pandas as pd
import xarray as xr

from chaosep.errors import InputError
from chaosep.io.columns import Column, Table
from chaosep.io.options import ReadOptions
from chaosep.labelled import Array, is_dated, positions

TIME_NAME = re.compile(
    r"(t|\w*time(stamp|s)?|date|zeit|datum|temps|tiempo|years?|months?|days?|secs?|seconds|s|ms)(?![^\W_])",
    re.I,
)
_COUNTER_NAME = re.compile(r"|(index|idx|i|n|k|no|nr|row|id|sample|step|frame|unnamed)s?\b.*", re.I)
_DATE_PARTS = ("year", "month", "day", "hour", "minute", "second")
_DATE, _CLOCK = (
    re.compile(r".*\d.*[-/. ].*|.*[-/. ].*\d.*"),
    re.compile(r"\d+:\d\d(:\d\d)?([.,]\d+)?( ?[AP]M)?", re.I),
)
_JITTER = 0.1  # of a step; calendar months vary by as much


def split_time(table: Table, options: ReadOptions) -> tuple[Array | None, list[Column]]:
    """The time, and the columns that it and any row counters came from."""
    columns = table.columns
    if options.time:
        if options.time.lower() == "none":
            return None, []
        named = [find_column(table, options.time)]
        return named[0].values if named[0].values.dtype != object else _dates(
            table, named, options
        ), named

    numeric = [column for column in columns if column.values.dtype != object]
    parts = {
        column.name.lower(): column for column in numeric if column.name.lower() in _DATE_PARTS
    }
    dated = [
        column for column in columns if column.values.dtype == object and _looks_dated(column)
    ][:2]
    named = [
        column
        for column in numeric
        if TIME_NAME.match(column.name) and _mostly_one_way(column.values)
    ]
    counters = [
        column
        for column in numeric[:-1]
        if (column is numeric[0] or (column.name and _COUNTER_NAME.fullmatch(column.name)))
        and _is_counting(column.values)
    ]
    used = [*dated, *named, *counters]
    if dated:
        return _dates(table, dated, options), [*used, *parts.values()]
    if {"year", "month"} <= parts.keys():
        fields = pd.DataFrame({"day": 1, **{name: column.values for name, column in parts.items()}})
        return pd.to_datetime(fields).to_numpy(), [*used, *parts.values()]
    return (used[0].values, used) if used and len(numeric) > 1 else (None, [])


def find_column(table: Table, wanted: str) -> Column:
    for same in (
        lambda c: c.name == wanted,
        lambda c: c.name.casefold() == wanted.casefold(),
        lambda c: str(c.number) == wanted,
    ):
        if matches := [column for column in table.columns if same(column)]:
            if len(matches) > 1:
                raise InputError(f"{len(matches)} columns are called '{wanted}'; give a number")
            return matches[0]
    names = [column.name or column.number for column in table.columns]
    raise InputError(f"there is no column '{wanted}'; the columns are {names[:30]}")


def _looks_dated(column: Column) -> bool:
    middle = column.values[len(column.values) // 2]
    if _CLOCK.fullmatch(middle):
        return True
    return bool(_DATE.fullmatch(middle)) and _parsed([middle], False).notna().all()


def _mostly_one_way(values: Array) -> bool:
    """A column called T may be a temperature, but then it goes up and down."""
    steps = np.diff(values)
    return bool(steps.any() and min(np.mean(steps > 0), np.mean(steps < 0)) < 0.05)


def _is_counting(values: Array) -> bool:
    """Steps that are nearly all alike and in one direction; a few may be gaps."""
    steps = np.diff(values)
    if len(steps) < 3 or not (usual := np.median(steps)):
        return False
    return bool(
        np.mean(np.abs(steps / usual - 1) <= 0.51) > 0.9 and np.mean(steps / usual >= 0) > 0.99
    )


def _parsed(texts: list[str], day_first: bool) -> pd.DatetimeIndex:
    """Dates in one format; or, if no one format fits, each in its own."""
    with warnings.catch_warnings(action="ignore"):
        for layout in ("ISO8601", None, "mixed"):
            dates = pd.to_datetime(
                texts, format=layout, dayfirst=day_first, errors="coerce", utc=True
            )
            if dates.notna().all():
                break
    return dates.tz_localize(None)


def _dates(table: Table, columns: list[Column], options: ReadOptions) -> Array:
    clocks = [column for column in columns if _CLOCK.fullmatch(column.values[0])]
    columns = [column for column in columns if column not in clocks][:1] + clocks[:1]
    texts = [" ".join(parts) for parts in zip(*(column.values for column in columns), strict=True)]
    if len(columns) == len(clocks):  # a clock alone, which may pass midnight
        cells = (text.replace(",", ".").split(":") for text in texts)
        seconds = [
            sum(float(part) * 60**k for k, part in enumerate(reversed(parts))) for parts in cells
        ]
        return np.unwrap(seconds, period=86400)

    orders = [False, True] if options.day_first is None else [options.day_first]
    readings = [_parsed(texts, day_first) for day_first in orders]
    valid = [dates.to_numpy() for dates in readings if dates.notna().all()]
    if not valid:
        bad = int(readings[0].isna().argmax())
        raise InputError(f"{table.place(bad, columns[0])}: '{texts[bad][:40]}' is not a date")
    misfits = [_uneven_steps(xr.DataArray(dates, {"time": dates})).sum() for dates in valid]
    if len(valid) == 2 and misfits == [0, 0] and not np.array_equal(*valid):
        raise InputError(f"'{texts[1]}' may have the day or the month first; give day_first")
    return valid[int(np.argmin(misfits))]


def _uneven_steps(time: xr.DataArray) -> Array:
    places = positions(time, time.dims[0])
    steps = np.diff(places)
    usual = np.median(steps)
    # Times rounded for printing, or to single precision, step unevenly by their last digit.
    digits = next(
        (d for d in range(12) if np.allclose(places, places.round(d), 0, 10.0 ** -(d + 3))), 12
    )
    rounding = np.spacing(np.abs(time.values).max()) if time.dtype == np.float32 else 10.0**-digits
    allowed = max(_JITTER * abs(usual), rounding if rounding < 0.51 * abs(usual) else 0)
    return ~(np.abs(steps - usual) <= 1.001 * allowed) | (steps == 0)


def in_even_time(
    data: xr.DataArray, uneven: bool, rows: Table | None = None
) -> tuple[xr.DataArray, str]:
    """The data with time running forwards, and a few words on that time."""
    time = data[data.dims[0]]
    if (
        data.dims[0] not in data.coords
        or len(time) < 3
        or not (time.dtype.kind in "iufm" or is_dated(time))
    ):
        return data, "no time is given, so it counts samples"
    steps = np.diff(positions(time, time.dims[0]))
    usual, unit = np.nanmedian(steps), " days" if time.dtype.kind in "mMO" else ""
    words = f"the time step is {abs(usual):.6g}{unit}"
    if (odd := _uneven_steps(time)).any():
        k = int(odd.argmax()) + 1
        if not uneven:
            where = (
                f"{'column' if rows.is_turned else 'row'} {rows.rows[k]}" if rows else f"index {k}"
            )
            raise InputError(
                f"the time is uneven at {where}: it goes from {time.values[k - 1]} to "
                f"{time.values[k]}, but {words}. Fill or cut out the gap, "
                "or give uneven to ignore it"
            )
        words += f", with {odd.sum()} uneven steps ignored"
    elif (spread := np.abs(steps / usual - 1).max()) > 0.01:
        words += f", within {spread:.0%}"
    return (
        (data[::-1], f"{words}; it ran backwards and was turned round")
        if usual < 0
        else (data, words)
    )
