"""Dates and clock times that are written as text."""

import re
import warnings

import numpy as np
import pandas as pd
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.steps import DAY, uneven_steps
from chaosep.intake.table import Column, Table, plain_values

WORD_ENDS = r"(?![^\W_])"
SURELY_TIME = re.compile(
    r"((?-i:t)(?!_)|[\w ]*(time(stamp|s)?|date)|zeit|datum|temps|tiempo|age|epoch|elapsed"
    r"|millis|micros|utc"
    rf"|m?jd|yyyy\w*|(year|k?yr|month|day|hour|minute|sec|second)s?){WORD_ENDS}",
    re.I,
)
_DATE = re.compile(r".*\d.*[-/. ].*|.*[-/. ].*\d.*")
_CLOCK = re.compile(r"\d+:\d\d(:\d\d)?([.,]\d+)?( ?[AP]M)?", re.I)
_DURATION = re.compile(r"-?\d+ days( \+?[\d:.]+)?")  # as pandas writes one
_WRITTEN_TIME = re.compile(r"\d:\d\d|\d{4}[-/]\d\d?[-/]\d|\d[-/.]\d\d?[-/.]\d{4}")
_ELAPSED = re.compile(
    r"([+-]?\d*\.?\d+(?:e[+-]?\d+)?) ?([mµun]?s|m?sec|second|min|minute|h|hr|hour|day|yr|year)s?"
)
_ZONES = {  # hours from UTC; those of North America as e-mail defines them
    **{"WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
_ZONE = re.compile(rf" ({'|'.join(_ZONES)}|GMT)\b(?![+-])")


def is_clock_time(column: Column) -> bool:
    return column.is_text and bool(_CLOCK.fullmatch(column.values[0]))


def is_elapsed(text: str) -> bool:
    """Whether it is like `0.5 sec`."""
    return bool(_ELAPSED.fullmatch(text))


def looks_dated(column: Column) -> bool:
    middle = column.values[len(column.values) // 2]
    if _CLOCK.fullmatch(middle) or _DURATION.fullmatch(middle):
        return True
    if is_elapsed(middle):  # a latency goes up and down
        steps = np.diff(_elapsed(column.values))
        return bool(np.mean(steps < 0) < 0.05 < np.mean(steps > 0) or (steps < 0).all())
    middle = _ZONE.sub("", middle)
    return bool(_DATE.fullmatch(middle)) and _parsed([middle], "mixed", False) is not None


def refuse_if_meant_as_time(column: Column, remedy: str) -> None:
    """To leave out a time that cannot be read would close its gaps."""
    cells = column.values[[0, len(column.values) // 2, -1]]
    is_named = SURELY_TIME.match(column.name)
    sign = re.compile(r"\d") if is_named else _WRITTEN_TIME
    if len(meant := set(filter(sign.search, cells))) > 1 and not all(map(is_elapsed, meant)):
        raise InputError(
            f"'{column.name or column.number}' seems to hold times, but '{cells[1][:40]}' cannot "
            f"be read as one; write them like 2001-12-31 23:59:00+01:00, or to count samples, "
            f"{remedy}"
        )


def times_of(table: Table, columns: list[Column], day_first: bool | None) -> Array:
    """Dates from a date and any clock beside it, or seconds from a clock alone."""
    if _DURATION.fullmatch(columns[0].values[0]):
        return pd.to_timedelta(columns[0].values, errors="coerce").to_numpy()
    if is_elapsed(columns[0].values[0]):
        return _elapsed(columns[0].values)
    clocks = [column for column in columns if _CLOCK.fullmatch(column.values[0])][:1]
    days = [column for column in columns if not _CLOCK.fullmatch(column.values[0])][:1]
    if not days:
        return _seconds(table, clocks[0])
    texts = days[0].values + " " + clocks[0].values if clocks else days[0].values
    if not _ZONE.search(texts[0]) and not _ZONE.search(texts[-1]):
        return _dates(table, days[0], texts, day_first)
    hours = [_ZONES.get(zone[1], 0) if (zone := _ZONE.search(text)) else 0 for text in texts]
    texts = np.array([_ZONE.sub("", text) for text in texts], object)
    return _dates(table, days[0], texts, day_first) - np.array(hours, "m8[h]")


def _elapsed(texts: Array) -> Array:
    """In the unit of the first, and NaN where that is not the unit."""
    found = list(map(_ELAPSED.fullmatch, texts))
    unit = next(filter(None, found))[2]
    numbers = [each[1] if each and each[2] == unit else "nan" for each in found]
    return np.array(numbers, float)


def _dates(table: Table, column: Column, texts: Array, day_first: bool | None) -> Array:
    if (dates := _parsed(texts, "ISO8601", False)) is not None:
        return dates

    orders = [False, True] if day_first is None else [day_first]
    for layout in None, "mixed":  # the first one's format, or else each in its own
        readings = [each for order in orders if (each := _parsed(texts, layout, order)) is not None]
        if readings:
            return _more_even(readings, texts)
    bad = next(k for k, text in enumerate(texts) if _parsed([text], "mixed", False) is None)
    raise InputError(f"{table.place(bad, column)}: '{texts[bad][:40]}' is not a date")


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
    if looks_dated(column):
        return times_of(table, [column], None)
    refuse_if_meant_as_time(column, "drop that index or coordinate")
    return None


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
    return np.unwrap(seconds, period=next((each for each in dials if seconds.max() < each), DAY))
