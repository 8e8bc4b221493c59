"""Which files outside the store are ours, and how the outdated ones leave."""

import contextlib
import datetime
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

import yaml

from chaosep.errors import InputError
from chaosep.study.places import result_names
from chaosep.study.receipts import FIGURES, RECEIPTS, Results, folder_of, notices

SUMMARY_FILES = ("summary.nc", "summary.csv", "points.csv", "study.yaml", "versions.txt")
FIGURE_FORMATS = ("pdf", "png")
SET_ASIDE = ".set-aside"
_STAMPS = ".plan-*"  # mark a folder that was written before there were receipts

Presumed = Callable[[Path], set[str]]


def presumed_files(folder: Path) -> set[str]:
    """The files that an experiment's folder has by its own account, where receipts are lacking."""
    versions, is_stamped = folder / "versions.txt", any(folder.glob(_STAMPS))
    if not (is_stamped or (versions.is_file() and b"\nchaosep==" in versions.read_bytes())):
        return set()
    names, figures = [*SUMMARY_FILES, *["report.html"] * (not is_stamped)], []
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, yaml.YAMLError):
        (experiment,) = yaml.safe_load((folder / "study.yaml").read_bytes())["experiments"].values()
        figures = [
            "overview",
            *["curves", "maps"] * bool(experiment["sweep"] or "data" in experiment),
        ]
        names += ["claims.csv"] * bool(experiment["claims"])
        if (
            not experiment["sweep"]
            and len(lines := (folder / "points.csv").read_text("utf-8").splitlines()) == 2
        ):
            names += [f"{name}.nc" for name in result_names(lines[0].split(","))]
    return {*names, *(f"{FIGURES}/{name}.{kind}" for name in figures for kind in FIGURE_FORMATS)}


class Folders:
    """The folders that a study writes these files into."""

    def __init__(self, results: Results, files: Iterable[str], presumed: Presumed) -> None:
        self.results, self.files, self._presumed = results, list(files), presumed
        self.folders = list(dict.fromkeys(results.root / folder_of(file) for file in self.files))

    def ours(self) -> set[str]:
        found = set()
        for folder in self.folders:
            receipts = folder / RECEIPTS
            paths = [
                str(each.relative_to(receipts).with_suffix("")) for each in receipts.rglob("*.json")
            ]
            inside = folder.relative_to(self.results.root)
            found |= {(inside / name).as_posix() for name in (*paths, *self._presumed(folder))}
        return found

    def refuse_others(self) -> None:
        root, ours = self.results.root, self.ours()
        in_the_way = [
            root / file
            for file in self.files
            # Another run may be writing, and it writes a receipt before the file.
            if file not in ours and os.path.lexists(root / file) and file not in self.ours()
        ]
        folders = {self.results.store, root, *((root / file).parent for file in self.files)}
        in_the_way += [each for each in {*folders, *self.folders} if each.is_file()]
        if in_the_way:
            raise InputError(
                f"it would replace {', '.join(map(str, in_the_way))}, which chaosep did not write; "
                "move what is yours, rename the experiment, or choose another results folder"
            )

    def clear(self, fresh: set[str]) -> None:
        """Remove our other files. One that may hold somebody's edits is moved instead."""
        root, moved = self.results.root, []
        aside = root / SET_ASIDE / f"{datetime.datetime.now():%Y-%m-%d_%H-%M-%S.%f}"
        # The files that `presumed_files` reads go last, in case we are interrupted.
        for file in sorted(self.ours() - fresh, key=_telling_last):
            path = root / file
            if path.is_symlink() or self.results.is_intact(file):
                path.unlink()
            elif path.exists():
                (aside / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(path, aside / file)
                moved.append(file)
            self.results.receipt_path(file).unlink(missing_ok=True)
        for folder in self.folders:
            for leftover in [*folder.glob(_STAMPS), *(folder / RECEIPTS).rglob(".*.partial")]:
                leftover.unlink()
            with contextlib.suppress(OSError):
                (folder / FIGURES).rmdir()  # if it is empty
        if moved:
            shown = ", ".join(moved[:3]) + " …" * (len(moved) > 3)
            notices.warning("Moved to %s, in case you have edited them: %s", aside, shown)


def _telling_last(file: str) -> int:
    order = ["points.csv", "study.yaml", "versions.txt"]
    name = file.rpartition("/")[2]
    return order.index(name) if name in order else -1
