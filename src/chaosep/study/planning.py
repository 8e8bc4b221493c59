"""Turn a study into descriptions of its jobs and experiments, kept in the store."""

from pathlib import Path
from typing import Any

from chaosep.errors import InputError
from chaosep.study.batching import Places, schedule
from chaosep.study.fingerprints import code_digest, digest
from chaosep.study.layout import EXPERIMENT_FILES, FIGURE_FORMATS, SCENARIOS, SOURCES
from chaosep.study.reading import Sweep, at_point, expand
from chaosep.study.schema import Extraction, Papers
from chaosep.study.stages import tasks_of
from chaosep.study.store import write_description
from chaosep.study.sweeps import settings
from chaosep.study.tasks import File, Task

Points = list[dict[str, Task]]


def plan(config: dict[str, Any], study_files: list[Path]) -> dict[str, Any]:
    """Validate and describe everything. Returns the outline that the rules work from."""
    study, sweeps = expand(config)
    results = Path(study.results).expanduser()
    folders = [Path.cwd(), *(file.parent for file in study_files)]
    points = {sweep.name: _tasks(sweep, folders) for sweep in sweeps}
    coordinates = {sweep.name: sweep.coordinates for sweep in sweeps}  # may refuse; so do it first
    if study.papers:
        _check_papers(study.papers, {sweep.name: sweep for sweep in sweeps})

    tasks = [task for each in points.values() for point in each for task in point.values()]
    inputs = {
        source.path for task in tasks for source in task.inputs.values() if isinstance(source, File)
    }
    _protect(inputs | {file.resolve() for file in study_files}, results, list(points))

    # Whole fields are linked to, so each is a plain file.
    alone = {point["field"].key for each in points.values() for point in each if "field" in point}
    places = schedule(tasks, alone, results / "store", study.batch_seconds)
    experiments = {
        sweep.name: _describe(sweep, coordinates[sweep.name], points[sweep.name], places, results)
        for sweep in sweeps
    }
    return {"experiments": experiments, "papers": study.papers and study.papers.model_dump()}


def _tasks(sweep: Sweep, folders: list[Path]) -> Points:
    keep_field = sweep.varies("observe")
    points = []
    for point, setting in zip(sweep.points, settings(sweep.axes), strict=True):
        try:
            points.append(tasks_of(point, keep_field, folders))
        except InputError as error:
            raise InputError(f"experiments.{sweep.name}: {error}{at_point(setting)}") from None
    return points


def _protect(inputs: set[Path], results: Path, names: list[str]) -> None:
    for name in names:
        folder = (results / name).resolve()
        if clashes := inputs & {folder / file for file in EXPERIMENT_FILES}:
            raise InputError(
                f"experiments.{name} would overwrite its input '{clashes.pop()}'; "
                "move that file, or choose another results folder"
            )


def _check_papers(papers: Papers, sweeps: dict[str, Sweep]) -> None:
    for role, name in papers:
        if name not in sweeps:
            raise InputError(f"papers.{role}: there is no experiment '{name}'")
        sweep, point = sweeps[name], sweeps[name].points[0]
        if role == "scenarios":
            labels = {axis.name: set(axis.labels or ()) for axis in sweep.axes}
            wanted = {"chaos": set(SOURCES), "scenario": set(SCENARIOS), "seed": set()}
            if not (isinstance(point, Extraction) and point.score_angles and labels == wanted):
                raise InputError(
                    f"papers.scenarios: '{name}' must be an extraction with score_angles, swept "
                    f"over seed and the groups chaos {list(SOURCES)} and scenario {list(SCENARIOS)}"
                )
        elif sweep.axes or point.kind != "decomposition" or not point.keep_field:
            raise InputError(
                f"papers.{role}: '{name}' must be a decomposition with keep_field and no sweep"
            )


def _describe(
    sweep: Sweep, coordinates: dict[str, Any], points: Points, places: Places, results: Path
) -> dict[str, Any]:
    """Write what the summary needs, and return the experiment's entry in the outline."""
    names = list(dict.fromkeys(name for point in points for name in point))
    located = {
        name: [
            (task := point.get(name)) and [places[task.stage][task.key], task.key]
            for point in points
        ]
        for name in names
    }
    details = {
        "name": sweep.name,
        "experiment": sweep.resolved(),
        "seed": sweep.points[0].seed,
        "dims": [axis.name for axis in sweep.axes],
        "coordinates": coordinates,
        "results": located,
        "summarised": list(points[0])[-1],
    }
    summarised = sum(list(point.values())[-1].output_bytes for point in points)
    largest = max(task.output_bytes for name, task in points[0].items() if name != "field")
    header = {
        "inputs": sorted({each[0] for column in located.values() for each in column if each}),
        "megabytes": (20 * summarised + 4 * largest) / 1e6,
        "seconds": 1e-3 * len(points),
    }
    name = digest([details, code_digest("summarise")])
    write_description(results / "store" / "experiments" / f"{name}.json", header, details)

    plotted = [axis for axis in sweep.axes if len(axis) > 1]
    varied = sum(axis.name != "seed" for axis in plotted)
    figures = ["curves", "maps"][: max(varied, 1)] if plotted else ["overview"]
    published = {} if sweep.axes else {name: column[0] for name, column in located.items()}
    return {
        "plan": name,
        "has_claims": bool(sweep.points[0].claims),
        "published": published,
        "figures": [f"{figure}.{suffix}" for figure in figures for suffix in FIGURE_FORMATS],
    }
