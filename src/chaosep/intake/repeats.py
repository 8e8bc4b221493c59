"""Long tables, which hold a row for each time and label."""

import numpy as np
import pandas as pd

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.dates import SURELY_TIME
from chaosep.intake.table import Column


def refuse_if_stacked(time: Array, columns: list[Column]) -> None:
    """Refuse times that repeat, once for each value of some labels."""
    if (time[1:] > time[:-1]).all():
        return
    moments = pd.factorize(time, use_na_sentinel=False)[0]
    counts = np.bincount(moments)
    if np.mean(counts[moments] > 1) < 0.5:
        return
    rows, labels = moments, list[str]()
    for column in columns:
        codes, values = pd.factorize(column.values, use_na_sentinel=False)
        finer = pd.factorize(rows * len(values) + codes)[0]
        if len(values) <= counts.max() and finer.max() > rows.max():
            rows, labels = finer, [*labels, column.name or f"column {column.number}"]
        if rows.max() > 0.99 * (len(time) - 1):  # a few rows may be doubled
            raise _stacked(labels)


def refuse_stacked_index(index: pd.Index) -> None:
    if not isinstance(index, pd.MultiIndex):
        return
    clocks = [
        k
        for k, level in enumerate(index.levels)
        if level.dtype.kind in "mM" or SURELY_TIME.match(str(level.name))
    ]
    if len(clocks) == 1 and index.get_level_values(clocks[0]).has_duplicates:
        raise _stacked([str(name) for k, name in enumerate(index.names) if k not in clocks])


def _stacked(labels: list[str]) -> InputError:
    return InputError(
        f"each time repeats for the values of {' and '.join(labels)}, so the table holds several "
        "series; pivot it to a column for each (in pandas: pivot or unstack), or to take the rows "
        "as one series, give time as none (in pandas: drop the time)"
    )
