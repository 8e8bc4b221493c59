"""Dates that are written as numbers: 195001, or a year and a month in columns of their own."""

import calendar
import re

import numpy as np
import pandas as pd

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.options import IntakeOptions
from chaosep.intake.table import Column, Table

_PARTS = {  # their names, and their least and largest values
    "year": ("years?|yr|yyyy|yy|jahr", 1, 2999),
    "month": ("months?|mon|mo|mn|mm|monat", 1, 12),
    "day": ("days?|dy|dd|da|tag", 1, 31),
    "hour": ("hours?|hr|hh", 0, 24),
    "minute": ("minutes?|min|mi|mn|mm", 0, 59),
    "second": ("seconds?|sec|ss", 0, 60),
}
_DAY_OF_YEAR = "doy|day[ _]?of[ _]?year|jday|yday", 1, 366
_EARLIEST_UNNAMED_YEAR = 1500
_MONTHS = [name.lower() for name in calendar.month_abbr[1:]]


def _is_within(values: Array, low: float, high: float) -> bool:
    return bool(
        low <= values[0] <= high and ((values >= low) & (values <= high) & (values % 1 == 0)).all()
    )


def _assembled(parts: dict[str, Array]) -> Array | None:
    months = (12 * (parts["year"] - 1970) + parts.get("month", 1) - 1).astype(int).astype("M8[M]")
    days = months.astype("M8[D]") + np.asarray(parts.get("day", 1) - 1).astype(int).astype("m8[D]")
    if "month" in parts and (days.astype("M8[M]") != months).any():  # such as the 31st of April
        return None
    seconds = sum(
        parts.get(name, 0) * 60.0**k for k, name in enumerate(("second", "minute", "hour"))
    )
    return days.astype("M8[us]") + np.round(1e6 * seconds).astype("m8[us]")


def _runs_one_way(dates: Array | None) -> bool:
    if dates is None or len(dates) < 2:
        return False
    steps = np.diff(dates.astype(float))
    return bool(max(np.mean(steps > 0), np.mean(steps < 0)) > 0.95)


def calendar_dates(numeric: list[Column]) -> tuple[Array | None, list[Column]]:
    """The dates that some columns give together, if they do, and those columns."""
    named: dict[str, Column] = {}
    for part, (spellings, low, high) in (*_PARTS.items(), ("day of year", _DAY_OF_YEAR)):
        for column in (each for each in numeric if each.name and each not in named.values()):
            whole = np.floor(column.values) if part == "second" else column.values
            if re.fullmatch(spellings, column.name, re.I) and _is_within(whole, low, high):
                named.setdefault(part, column)
    if "hour" not in named:  # "min" is then a minimum
        named = {part: each for part, each in named.items() if part not in ("minute", "second")}
    parts = {part: column.values for part, column in named.items()}
    if "month" not in parts and "day of year" in parts:
        parts["day"] = parts["day of year"]
    if "year" in parts and parts.keys() & {"month", "day"}:
        return _assembled(parts), list(named.values())
    dates, leading = _leading(numeric)
    return dates, leading or list(named.values())


def with_hours(days: Array, parts: list[Column]) -> Array:
    """Dates that repeat, told apart by any columns for the hour, the minute and the second."""
    if days.dtype.kind != "M" or not parts or np.diff(days).all():
        return days
    for part, seconds in ("hour", 3600), ("minute", 60), ("second", 1):
        for column in parts:
            if re.fullmatch(_PARTS[part][0], column.name, re.I):
                days = days + np.round(1e6 * seconds * column.values).astype("m8[us]")
    return days


def worded_dates(columns: list[Column]) -> tuple[Array | None, list[Column]]:
    """As `calendar_dates`, for a column of months' names with a year and any day close by."""
    for month in (each for each in columns if each.is_text):
        if not all(cell[:3].lower() in _MONTHS for cell in month.values):
            continue
        parts = {"month": np.array([_MONTHS.index(cell[:3].lower()) + 1 for cell in month.values])}
        near = [each for each in columns if each.is_numeric and abs(each.number - month.number) < 3]
        used = [month]
        for part, low, high in ("year", _EARLIEST_UNNAMED_YEAR, 2999), ("day", 1, 31):
            found = next((each for each in near if _is_within(each.values, low, high)), None)
            if found is None:
                break
            parts[part] = found.values
            used.append(found)
            if _runs_one_way(dates := _assembled(parts)):
                break
        if "year" in parts:
            return dates, used
    return None, []


def _leading(numeric: list[Column]) -> tuple[Array | None, list[Column]]:
    """A leading year, and as few of the next columns as give each row a date of its own."""
    parts: dict[str, Array] = {}
    for column, (part, (_, low, high)) in zip(numeric[:-1], _PARTS.items(), strict=False):
        low = _EARLIEST_UNNAMED_YEAR if part == "year" else low
        if not _is_within(column.values, low, high):
            break
        parts[part] = column.values
        if _runs_one_way(dates := _assembled(parts)):
            return (dates, numeric[: len(parts)]) if len(parts) > 1 else (None, [])
    return None, []


def compact_dates(values: Array) -> Array | None:
    """Numbers such as 195001 or 19500131, down to the second, if that is what they are."""
    if values.dtype.kind not in "iuf" or not 1e5 <= values[0] < 3e13:
        return None
    digits = len(str(int(values[0])))
    if digits % 2 or not _is_within(values, 10 ** (digits - 1), 3 * 10 ** (digits - 1)):
        return None
    numbers, parts = values.astype(np.int64), {}
    for part, power in zip(_PARTS, range(digits - 4, -1, -2), strict=False):
        parts[part], numbers = np.divmod(numbers, 10**power)
        if not _is_within(parts[part], *_PARTS[part][1:]):
            return None
    # A clock with round steps, such as 10000101, 10010101, would otherwise pass.
    dates = _assembled(parts) if parts["year"].min() >= _EARLIEST_UNNAMED_YEAR else None
    return dates if _runs_one_way(dates) else None


def by_month(table: Table, options: IntakeOptions) -> tuple[Table, Array] | None:
    """A row for each year and a column for each month, as one series with its dates."""
    year, *others = table.columns
    if options.channels or options.time or len(others) < 12 or not year.is_numeric:
        return None
    names = [column.name.lower()[:3].removeprefix("0") for column in others[:12]]
    is_named = names in (_MONTHS, list(map(str, range(1, 13))))
    is_yearly = _is_within(year.values, _EARLIEST_UNNAMED_YEAR, 2999) and len(year.values) > 1
    is_yearly = is_yearly and abs(np.median(np.diff(year.values))) == 1
    if not (is_yearly and (is_named or (not any(names) and len(others) <= 13))):
        return None
    if not is_named and len(others) > 12:
        raise InputError(
            "13 values for each year may be months and their mean, or channels; "
            "name the months in a header, or give channels as columns"
        )
    order = np.argsort(year.values, kind="stable")
    values = np.array([pd.to_numeric(each.values, errors="coerce") for each in others[:12]]).T[
        order
    ]
    dates = _assembled(
        {"year": np.repeat(year.values[order], 12), "month": np.tile(np.arange(1, 13), len(order))}
    )
    remarks = [*table.remarks, "each row holds the months of a year"]
    remarks += [f"column {each.name} is left out" for each in others[12:]]
    rows = np.repeat(np.asarray(table.rows)[order], 12)
    assert dates is not None
    return Table([Column("", 1, values.ravel())], rows, remarks=remarks), dates
