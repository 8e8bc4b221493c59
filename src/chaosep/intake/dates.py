"""Dates and clock times that are written as text."""

import re
import warnings

import numpy as np
import pandas as pd
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.evenness import uneven_steps
from chaosep.intake.table import Column, Table, plain_values

_DATE = re.compile(r".*\d.*[-/. ].*|.*[-/. ].*\d.*")
_CLOCK = re.compile(r"\d+:\d\d(:\d\d)?([.,]\d+)?( ?[AP]M)?", re.I)
_DURATION = re.compile(r"-?\d+ days( \+?[\d:.]+)?")  # as pandas writes one
_DAY = 86_400


def looks_dated(column: Column) -> bool:
    middle = column.values[len(column.values) // 2]
    if _CLOCK.fullmatch(middle) or _DURATION.fullmatch(middle):
        return True
    return bool(_DATE.fullmatch(middle)) and _parsed([middle], "mixed", False) is not None


def times_of(table: Table, columns: list[Column], day_first: bool | None) -> Array:
    """Dates from a date and any clock beside it, or seconds from a clock alone."""
    if _DURATION.fullmatch(columns[0].values[0]):
        return pd.to_timedelta(columns[0].values, errors="coerce").to_numpy()
    clocks = [column for column in columns if _CLOCK.fullmatch(column.values[0])][:1]
    days = [column for column in columns if not _CLOCK.fullmatch(column.values[0])][:1]
    if not days:
        return _seconds(table, clocks[0])
    texts = days[0].values + " " + clocks[0].values if clocks else days[0].values
    if (dates := _parsed(texts, "ISO8601", False)) is not None:
        return dates

    orders = [False, True] if day_first is None else [day_first]
    for layout in None, "mixed":  # the first one's format, or else each in its own
        readings = [each for order in orders if (each := _parsed(texts, layout, order)) is not None]
        if readings:
            return _more_even(readings, texts)
    bad = next(k for k, text in enumerate(texts) if _parsed([text], "mixed", False) is None)
    raise InputError(f"{table.place(bad, days[0])}: '{texts[bad][:40]}' is not a date")


def index_time(index: pd.Index) -> Array | None:
    """The numbers or dates of an index; None for labels."""
    if isinstance(index, pd.MultiIndex):
        return None
    if index.dtype.kind in "iu" or isinstance(index, xr.CFTimeIndex):
        return index.to_numpy()
    column = Column(str(index.name or "index"), 0, plain_values(index))
    if not column.is_text:
        return column.values
    table = Table([column], range(1, len(index) + 1))
    return times_of(table, [column], None) if looks_dated(column) else None


def _parsed(texts: Array | list[str], layout: str | None, day_first: bool) -> Array | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            dates = pd.to_datetime(texts, format=layout, dayfirst=day_first, utc=True, cache=False)
    except (ValueError, OverflowError):
        return None
    return None if dates.hasnans else dates.tz_localize(None).to_numpy()


def _more_even(readings: list[Array], texts: Array) -> Array:
    """Of the readings with the month and with the day first, the one that steps evenly."""
    if np.array_equal(readings[0], readings[-1]):
        return readings[0]
    misfits = [uneven_steps(dates).sum() for dates in readings]
    if not any(misfits):
        raise InputError(f"'{texts[1]}' may have the day or the month first; give day_first")
    return readings[int(np.argmin(misfits))]


def _seconds(table: Table, clock: Column) -> Array:
    """The clock may pass midnight. Two parts count as minutes and seconds."""
    seconds = np.empty(len(clock.values))
    for k, text in enumerate(clock.values):
        if not _CLOCK.fullmatch(text):
            raise InputError(f"{table.place(k, clock)}: '{text[:40]}' is not a time")
        parts = [float(part) for part in text.upper().rstrip(" APM").replace(",", ".").split(":")]
        if text[-1] in "Mm":
            parts = [parts[0] % 12 + 12 * (text[-2] in "Pp"), *parts[1:], 0][:3]
        seconds[k] = sum(part * 60**power for power, part in enumerate(reversed(parts)))
    is_short = clock.values[0].count(":") == 1 and clock.values[0][-1] not in "Mm"
    dials = [24 * 60, 60 * 60] if is_short else []  # of hours and minutes; of minutes and seconds
    return np.unwrap(seconds, period=next((each for each in dials if seconds.max() < each), _DAY))
