"""`chaosep export`."""

import csv
import shutil
import tempfile
from pathlib import Path

from chaosep.errors import InputError


def export(experiment: Path, target: Path, /) -> None:
    """
    Parameters
    ----------
    experiment
        The experiment's folder, as in results/NAME.
    target
        A new or empty folder.
    """
    from chaosep.study.places import stored_places

    if not (experiment / "summary.nc").is_file():
        raise InputError(f"{experiment} is no experiment's folder: it has no summary.nc")
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} exists; choose a new or empty folder")
    if target.resolve().is_relative_to(experiment.resolve()):
        raise InputError(f"{target} lies inside the experiment; choose a folder elsewhere")
    places = stored_places(experiment)
    _require_intact(experiment, list(places))

    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".export-") as scratch:
        copy = Path(scratch) / "copy"
        shutil.copytree(experiment, copy, ignore=shutil.ignore_patterns(".*"))
        moved = {file: _copy_results(experiment, file, keys, copy) for file, keys in places.items()}
        _rewrite(copy / "points.csv", moved)
        if target.exists():  # it may be the working directory, which should stay
            for each in sorted(copy.iterdir(), key=lambda path: path.name == "summary.nc"):
                each.rename(target / each.name)
        else:
            copy.rename(target)
    print(f"Exported {experiment} to {target}, with the datasets of all its points.")


def _require_intact(experiment: Path, stored: list[str]) -> None:
    from chaosep.study.receipts import Results

    folder = experiment.absolute()
    results = Results(folder.parent)
    own = [f"{folder.name}/{each.name}" for each in folder.iterdir() if each.suffix == ".nc"]
    for file in [
        *own,
        *(each.removeprefix("../") for each in stored if each.startswith("../store/")),
    ]:
        if results.receipt(file) and not results.is_intact(file):
            raise InputError(f"{results.root / file} is missing or damaged; run the study again")
    for file in stored:
        if not (experiment / file).is_file():
            raise InputError(f"{experiment / file} is missing; run the study again")


def _copy_results(experiment: Path, file: str, keys: list[str], copy: Path) -> str:
    """Only these results: others in the file may be of points or subjects that were dropped."""
    from chaosep.io.bundles import Bundle, save_bundle

    source, link = experiment / file, experiment / "field.nc"
    if link.is_symlink() and link.samefile(source):
        return link.name
    inside = Path("store", source.parent.name, source.name)
    (copy / inside).parent.mkdir(parents=True, exist_ok=True)
    bundle = Bundle(source)
    if set(bundle.keys()) <= set(keys):
        shutil.copyfile(source, copy / inside)
    else:
        inside = inside.with_name(f"{keys[0]}.nc")  # the old name tells of the others too
        save_bundle(((key, bundle[key].load()) for key in keys), copy / inside)
    return inside.as_posix()


def _rewrite(points: Path, moved: dict[str, str]) -> None:
    with points.open(encoding="utf-8", newline="") as file:
        rows = [[moved.get(cell, cell) for cell in row] for row in csv.reader(file)]
    with points.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
