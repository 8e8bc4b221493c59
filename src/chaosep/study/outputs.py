"""The jobs that fill an experiment's own folder."""

import os
from collections.abc import Callable, Iterator
from typing import Any

from chaosep.code.loading import is_users
from chaosep.code.meaning import Code, code_of
from chaosep.code.modules import LIBRARY, Folders
from chaosep.study.expanding import Sweep
from chaosep.study.fingerprints import checksum, workflow_root
from chaosep.study.orders import Job
from chaosep.study.ownership import FIGURE_FORMATS, SUMMARY_FILES
from chaosep.study.receipts import FIGURES, Results
from chaosep.study.tasks import Task, Tasks
from chaosep.systems.base import GridField

FileOf = Callable[[Task], str]


def script_code(rule: str) -> Code:
    return code_of((f"{workflow_root() / 'scripts' / rule}.py:",))


def template_checksums(*templates: str) -> list[str | None]:
    """Of files in the package, which are no code but shape a page as well."""
    return [checksum(file) for pattern in templates for file in sorted(LIBRARY.glob(pattern))]


def folder_jobs(
    sweep: Sweep, tasks: Tasks, file_of: FileOf, results: Results, code_folders: Folders
) -> Iterator[Job]:
    name, first, points = sweep.name, sweep.points[0], tasks.points
    plan = _plan(sweep, tasks, file_of, results, code_folders)
    stored = sorted({place[0] for column in plan["results"].values() for place in column if place})
    summary = {"summary": [f"{name}/summary.nc"]}
    summarised = sum(
        task.output_bytes
        for point in points
        for key, task in point.items()
        if key in plan["summarised"]
    )
    largest = max(
        (task.output_bytes for key, task in points[0].items() if key != "field"), default=0
    )
    needs: dict[str, Any] = {
        "megabytes": (20 * summarised + 4 * largest) / 1e6,
        "seconds": 1 + 1e-3 * len(points),
    }

    def job(rule: str, part: str, inputs: Any, files: Any, details: Any = None) -> Job:
        outputs = [f"{name}/{file}" for file in files]
        called = f"{name}-{part}" if part else name
        return Job(rule, called, name, name, inputs, outputs, script_code(rule), details, **needs)

    yield job("summarise", "", {"results": stored}, SUMMARY_FILES, plan)
    if first.claims:
        yield job("judge", "", summary, ["claims.csv"])
    for result, task in {}.items() if sweep.axes else points[0].items():
        inputs = summary | {"stored": [file_of(task)]}
        yield job(
            "publish",
            result,
            inputs,
            [f"{result}.nc"],
            {"key": task.key, "way_back": plan["way_back"]},
        )

    evidence = summary | {"points": [f"{name}/points.csv"]}
    for figure in [] if "plot" in first.skip else _figures(sweep):
        yield job(
            "plot", figure, evidence, [f"{FIGURES}/{figure}.{kind}" for kind in FIGURE_FORMATS]
        )
    is_plane = isinstance(first.system, GridField) and len(first.system.shape) == 2
    if is_plane and first.kind == "simulation" and not sweep.axes and "movie" not in first.skip:
        yield job("movie", "", evidence, [f"{FIGURES}/movie.gif"])
    if "report" not in first.skip:
        details = {"figures": _figures(sweep), "templates": template_checksums("report/*.html")}
        report = job("report", "", evidence, ["report.html"], details)
        report.context = [file.place for file in tasks.files if file]  # it draws sample points
        yield report


def _figures(sweep: Sweep) -> list[str]:
    plotted = [axis.name for axis in sweep.axes if len(axis) > 1]
    varied = sum(name not in ("seed", "file") for name in plotted)
    figures = ["curves", "maps"][: max(varied, 1)] if plotted else ["overview"]
    return figures + ["bifurcation"] * sweep.has_diagram


def _plan(
    sweep: Sweep, tasks: Tasks, file_of: FileOf, results: Results, code_folders: Folders
) -> dict[str, Any]:
    """All that the summary needs to know."""
    points = tasks.points
    stages = {result: task.stage for point in points for result, task in point.items()}
    references = {
        each for point in points for task in point.values() for each in task.loads.values()
    }
    root = results.root.resolve()
    return {
        "name": sweep.name,
        "experiment": sweep.resolved(),
        "seed": sweep.points[0].seed,
        "dims": [axis.name for axis in sweep.axes],
        "coordinates": sweep.coordinates,
        "is_cohort": bool(sweep.cohort),
        "remarks": sweep.cohort.remarks if sweep.cohort else [],
        "results": {
            result: [(task := point.get(result)) and [file_of(task), task.key] for point in points]
            for result in stages
        },
        "summarised": {
            result: stage.name
            for result, stage in stages.items()
            if stage.variables or stage.name == "measure"
        },
        "users_code": {
            each: code_of((each,), code_folders).digest
            for each in sorted(references)
            if is_users(each)
        },
        "way_back": os.path.relpath(
            root, (root / sweep.name).resolve()
        ),  # the folder may be a link
    }
