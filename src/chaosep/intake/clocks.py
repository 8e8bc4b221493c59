"""Find the time among the columns of a table.

A clock or a counter is never a channel, and a measurement is never time.
"""

import re

import numpy as np

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.calendars import calendar_dates, compact_dates, with_hours, worded_dates
from chaosep.intake.dates import (
    SURELY_TIME,
    WORD_ENDS,
    is_clock_time,
    looks_dated,
    refuse_if_meant_as_time,
    times_of,
)
from chaosep.intake.options import IntakeOptions
from chaosep.intake.steps import uneven_steps
from chaosep.intake.table import Column, Table

TIME_NAME = re.compile(rf"{SURELY_TIME.pattern}|(t|s|ms){WORD_ENDS}", re.I)
COUNTER_NAME = re.compile(
    rf"(sub[ _]?)?(index|idx|i|n|k|no|nr|row|id|sample|step|frame|unnamed)s?{WORD_ENDS}", re.I
)
_MOST_STEPS = 2000  # that are looked at to tell a clock from a signal
_FEWEST_ROWS = 8  # to tell them apart at all
_FULL = {base**digits for base in (2, 10) for digits in range(2, 17)}
_UNIX_EPOCHS = (1e9, 1e12, 1e15, 1e18)  # in s, ms, µs and ns; the present is within a few times


def split_time(
    table: Table, options: IntakeOptions, other_time: Array | None = None
) -> tuple[Array | None, list[Column], list[Column]]:
    """The time, the columns that give it, and the other clocks and counters.

    `other_time` is not a column.
    """
    if (options.time or "").lower() == "none":
        return None, [], []
    time, used, spare = _split(table, options, other_time)
    is_count = time is None or (len(used) == 1 and _is_only_a_count(used[0]))
    if is_count and not options.time:
        for column in (each for each in table.columns if each.is_text):
            refuse_if_meant_as_time(column, "give time as none (for a DataFrame: drop the column)")
    written = [column for column in used if not column.is_numeric]
    hours = list(filter(is_clock_time, written))
    spare += [column for column in written if column not in hours][1:] + hours[1:]
    return time, [column for column in used if column not in spare], spare


def _is_only_a_count(column: Column) -> bool:
    return column.is_numeric and _counts(column.values) and not _is_named_clock(column)


def _split(
    table: Table, options: IntakeOptions, other_time: Array | None
) -> tuple[Array | None, list[Column], list[Column]]:
    numeric = [column for column in table.columns if column.values.dtype.kind in "iuf"]
    time = other_time
    used: list[Column] = []
    if time is None:
        time, used = _chosen(table, options) if options.time else _dates(table, numeric, options)
    if time is None and len(numeric) < 2:
        return None, [], []
    others = [column for column in numeric if column not in used]
    if time is not None and len(others) < 2:
        return time, used, []

    clocks = [column for column in others if _is_named_clock(column)]
    has_clock = time is not None or bool(clocks)
    clocks += [each for each in others if _is_other_clock(each, each is numeric[0], has_clock)]
    if time is None and all(_counts(each.values) and not _is_named_clock(each) for each in clocks):
        for column in (each for each in numeric if each not in clocks):
            _refuse_if_doubtful(table, column, column is numeric[0])
    if time is None and clocks:
        best = min(clocks, key=_unsuitability) if len(clocks) > 1 else clocks[0]
        time = _unwrapped(best.values) if (dates := compact_dates(best.values)) is None else dates
        used = [best]
    if time is None:
        return None, [], []
    reference = time.astype(float) if time.dtype.kind in "mM" else time
    clocks += [each for each in others if not each.name and _follows(each.values, reference)]
    clocks += [each for each in others if _is_decimal_year(each.values, time)]
    return time, used, [column for column in others if column in clocks and column not in used]


def _chosen(table: Table, options: IntakeOptions) -> tuple[Array, list[Column]]:
    column = table.find(options.time or "")
    if column.is_text:
        return times_of(table, [column], options.day_first), [column]
    return column.values if (dates := compact_dates(column.values)) is None else dates, [column]


def _dates(
    table: Table, numeric: list[Column], options: IntakeOptions
) -> tuple[Array | None, list[Column]]:
    """From a column of dates, from text, or from columns for the year, the month and so on."""
    dates, parts = worded_dates(table.columns)
    dates, parts = calendar_dates(numeric) if dates is None else (dates, parts)
    if typed := [column for column in table.columns if column.values.dtype.kind in "mM"]:
        return with_hours(typed[0].values, parts), typed + parts
    if written := [column for column in table.columns if column.is_text and looks_dated(column)]:
        # A clock may have its day in columns of numbers.
        days = (
            [] if dates is None else [Column("", 0, dates.astype("M8[D]").astype(str).astype("O"))]
        )
        time = times_of(table, written[:2] + days, options.day_first)
        return with_hours(time, parts), written + parts
    return (None, []) if dates is None else (dates, parts)


def _is_named_clock(column: Column) -> bool:
    """A reaction time is a measurement, but then it goes up and down."""
    if not SURELY_TIME.match(column.name):
        return False
    steps = np.diff(column.values)
    return bool(steps.any() and min(np.mean(steps > 0), np.mean(steps < 0)) < 0.05)


def _is_other_clock(column: Column, is_first: bool, has_clock: bool) -> bool:
    values, name = column.values, column.name
    if _is_named_clock(column):
        return False
    if COUNTER_NAME.match(name) and (_counts(values) or (len(name) > 2 and not values.any())):
        return True
    if not name and (_is_unix_time(values) or _follows(values, None)):
        return True
    if _counts(values) and (is_first or len(values) >= _FEWEST_ROWS):
        return True
    if compact_dates(values) is not None or (_is_unix_time(values) and steps_evenly(values)):
        return True
    # Beside a clock, a ramp with a name of its own is a measurement, such as a temperature T.
    may_be_time = is_first or TIME_NAME.match(name) or COUNTER_NAME.match(name)
    return bool(may_be_time and not (name and has_clock)) and steps_evenly(values)


def _unsuitability(column: Column) -> tuple[bool, ...]:
    """A named time is best, and any clock is better than a count."""
    values = column.values
    return not _is_named_clock(column), not values.any(), _counts(values), not steps_evenly(values)


def _refuse_if_doubtful(table: Table, column: Column, is_first: bool) -> None:
    """An uneven clock would stand first, and an even one may stand anywhere."""
    if len(column.values) <= _FEWEST_ROWS or not _runs_one_way(column.values[:_FEWEST_ROWS]):
        return
    if _runs_one_way(column.values) if is_first else steps_evenly(column.values):
        raise InputError(
            f"{table.across} {column.name or column.number} runs one way, so it may be the time or "
            "a measurement; give time as its name or number, or as none (for a DataFrame: make it "
            "the index, or pass xarray.DataArray(frame))"
        )


def _runs_one_way(values: Array) -> bool:
    return bool((values[1:] > values[:-1]).all() or (values[1:] < values[:-1]).all())


def steps_evenly(values: Array) -> bool:
    """In one direction, and evenly but for a few gaps. A smooth signal does so only for a while."""
    places = np.arange(0, len(values) - 1, len(values) // _MOST_STEPS + 1)
    steps = values[places + 1] - values[places]
    if len(steps) < 3 or max(np.mean(steps > 0), np.mean(steps < 0)) < 0.95:
        return False
    return bool(uneven_steps(np.r_[values[-1:], steps].cumsum()).mean() < 0.1)


def _counts(values: Array) -> bool:
    """Whole numbers that go up by one. They may skip some, or start again."""
    values = values[:_MOST_STEPS]
    return len(values) > 3 and bool(np.mean(np.diff(values) == 1) > 0.9 and not (values % 1).any())


def _unwrapped(values: Array) -> Array:
    """A counter of a few digits or bits starts again when it is full."""
    period = np.ptp(values) + 1
    return np.unwrap(values, period=period) if period in _FULL and _counts(values) else values


def _is_unix_time(values: Array) -> bool:
    is_present = any(0.6 * epoch < values[0] < 4 * epoch for epoch in _UNIX_EPOCHS)
    return is_present and values[-1] > values[0] and bool((np.diff(values) >= 0).all())


def _is_decimal_year(values: Array, time: Array) -> bool:
    """Whether it is these dates once more, to a month, as a year with its fraction."""
    if time.dtype.kind != "M" or not 1000 < values[0] < 3000 or values[0] == values[-1]:
        return False
    years = 1970 + time.astype("M8[D]").astype(float) / 365.2425
    return bool(np.abs(values - years).max() < 1 / 12)


def _follows(values: Array, time: Array | None) -> bool:
    """Whether it is that time, or else the number of the row, in another unit."""
    start = values[:_FEWEST_ROWS]
    if len(values) < _FEWEST_ROWS or not _runs_one_way(start):
        return False
    time = np.arange(len(values)) if time is None else time
    if time.dtype.kind not in "iuf" or time[-1] == time[0]:
        return False
    line = values[0] + (values[-1] - values[0]) * ((time - time[0]) / (time[-1] - time[0]))
    return bool(np.abs(values - line).max() <= 0.6 * np.abs(np.diff(start)).mean())
