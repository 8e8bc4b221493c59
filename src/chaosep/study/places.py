"""Which stored results an experiment's folder uses."""

import csv
from collections.abc import Sequence
from pathlib import Path

from chaosep.errors import InputError
from chaosep.study.receipts import Results


def stored_places(experiment: Path) -> dict[str, list[str]]:
    """The keys in each file that points.csv names."""
    folder = experiment.absolute()
    results, table = Results(folder.parent), f"{folder.name}/points.csv"
    is_damaged = results.receipt(table) and not results.is_intact(table)
    if is_damaged or not (folder / "points.csv").is_file():
        raise InputError(
            f"{experiment / 'points.csv'} is missing or damaged, so it is not known which results "
            "this experiment uses; run its study again, or remove the folder"
        )
    places: dict[str, dict[str, None]] = {}
    with (folder / "points.csv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file)
        names = result_names(rows.fieldnames or [])
        for row in rows:
            for name in (name for name in names if row[f"{name}_file"]):
                places.setdefault(row[f"{name}_file"], {})[row[f"{name}_key"]] = None
    return {file: list(keys) for file, keys in places.items()}


def result_names(columns: Sequence[str]) -> list[str]:
    """The results that the columns of a points.csv locate."""
    names = (column.removesuffix("_key") for column in columns if column.endswith("_key"))
    return [name for name in names if f"{name}_file" in columns]
