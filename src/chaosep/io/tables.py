"""Tables for spreadsheets."""

import pandas as pd

from chaosep.io.atomic import PathLike, atomic

_FORMULA = r"^(?=[=@\t\r]|[+-](?![\d.]+(?:e[+-]?\d+)?$))"


def save_csv(table: pd.DataFrame, path: PathLike) -> None:
    """Write a table atomically. Text that would run as a formula gets an apostrophe."""
    text = table.select_dtypes(exclude=["number", "bool", "datetime", "timedelta"]).columns
    safe = table.assign(**{name: _as_text(table[name]) for name in text})
    safe.columns = _as_text(safe.columns.to_series())
    with atomic(path) as scratch:
        safe.to_csv(scratch, index=False)


def _as_text(column: pd.Series) -> pd.Series:
    return column.astype(object).replace(_FORMULA, "'", regex=True)
