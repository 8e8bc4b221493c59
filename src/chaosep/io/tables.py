"""Tables for spreadsheets."""

from typing import Any

import pandas as pd

from chaosep.io.atomic import PathLike, atomic
from chaosep.labelled import MAIN_VARIABLES, main_variable

_FORMULA = r"^(?=[=@\t\r]|[+-](?![\d.]+(?:e[+-]?\d+)?$))"


def result_table(result: Any) -> pd.DataFrame:
    """Signals get a column each, beside their time. Other results get a row for each value."""
    if hasattr(result, "data_vars") and not result.data_vars.keys().isdisjoint(MAIN_VARIABLES):
        result = main_variable(result)
    if hasattr(result, "ndim") and result.ndim == 2:
        return result.to_pandas().rename(columns=str).reset_index()
    dataset = (
        result if hasattr(result, "data_vars") else result.to_dataset(name=result.name or "values")
    )
    if not dataset.dims:
        return dataset.expand_dims("row").to_dataframe()
    table = dataset.to_dataframe()
    return table.drop(columns=table.index.names, errors="ignore").reset_index()


def save_csv(table: pd.DataFrame, path: PathLike) -> None:
    """Write a table atomically. Text that would run as a formula gets an apostrophe."""
    text = table.select_dtypes(exclude=["number", "bool", "datetime", "timedelta"]).columns
    safe = table.assign(**{name: _as_text(table[name]) for name in text})
    safe.columns = _as_text(safe.columns.to_series())
    with atomic(path) as scratch:
        safe.to_csv(scratch, index=False)


def _as_text(column: pd.Series) -> pd.Series:
    return column.astype(object).replace(_FORMULA, "'", regex=True)
