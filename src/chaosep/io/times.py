"""Find the time among the columns of a table."""

import re

import numpy as np
import pandas as pd

from chaosep.arrays import Array
from chaosep.io.columns import Column, Table
from chaosep.io.dates import looks_dated, times_of
from chaosep.io.names import TIME_NAME
from chaosep.io.options import ReadOptions

_COUNTER_NAME = re.compile(r"(index|idx|i|n|k|no|nr|row|id|sample|step|frame|unnamed)s?\b.*", re.I)
_DATE_PARTS = ("year", "month", "day", "hour", "minute", "second")
_MOST_STEPS = 10_000  # that are looked at to tell a time from a signal


def split_time(table: Table, options: ReadOptions) -> tuple[Array | None, list[Column]]:
    """The time, and the columns that it and any row counters came from."""
    if options.time:
        if options.time.lower() == "none":
            return None, []
        own = table.find(options.time)
        return times_of(table, [own], options.day_first) if own.is_text else own.values, [own]

    numeric = [column for column in table.columns if not column.is_text]
    parts = {each.name.lower(): each for each in numeric if each.name.lower() in _DATE_PARTS}
    dated = [column for column in table.columns if column.is_text and looks_dated(column)][:2]
    named = [each for each in numeric if TIME_NAME.match(each.name) and _mostly_one_way(each)]
    counters = [
        each
        for each in numeric[:-1]
        if (each is numeric[0] or _COUNTER_NAME.fullmatch(each.name)) and _is_counting(each)
    ]
    used = list(dict.fromkeys([*dated, *named, *counters]))
    with_parts = list(dict.fromkeys([*used, *parts.values()]))
    if dated:
        return times_of(table, dated, options.day_first), with_parts
    if {"year", "month"} <= parts.keys():
        fields = pd.DataFrame({"day": 1, **{name: column.values for name, column in parts.items()}})
        return pd.to_datetime(fields).to_numpy(), with_parts
    return (used[0].values, used) if used and len(numeric) > 1 else (None, [])


def _mostly_one_way(column: Column) -> bool:
    """A column called T may be a temperature, but then it goes up and down."""
    steps = np.diff(column.values)
    return bool(steps.any() and min(np.mean(steps > 0), np.mean(steps < 0)) < 0.05)


def _is_counting(column: Column) -> bool:
    """Steps that are nearly all alike and in one direction; a few may be gaps."""
    picks = slice(None, None, len(column.values) // _MOST_STEPS + 1)
    steps = column.values[1:][picks] - column.values[:-1][picks]
    if len(steps) < 3 or not (usual := np.median(steps)):
        return False
    ratios = steps / usual
    return bool(np.mean(np.abs(ratios - 1) <= 0.51) > 0.9 and np.mean(ratios >= 0) > 0.99)
