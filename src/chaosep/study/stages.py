"""The tasks that each kind of experiment needs, and roughly what they cost."""

from dataclasses import replace
from pathlib import Path

from chaosep.decomposition.options import FieldOptions
from chaosep.errors import InputError
from chaosep.extraction.options import FEWEST_SAMPLES
from chaosep.study.schema import Decomposition, Experiment, Extraction, Recurrence
from chaosep.study.tasks import Source, Task, task, users_file
from chaosep.systems.base import GridField, System
from chaosep.systems.options import SimulateOptions

_SIMULATE_KEYS = {"system", *SimulateOptions.model_fields}


def tasks_of(point: Experiment, keep_field: bool, folders: list[Path]) -> dict[str, Task]:
    """The point's tasks by the name of their result. The last one goes into the summary."""
    tasks: dict[str, Task] = {}
    data: Source
    if point.system:
        tasks = _simulation(point, point.system, keep_field or point.keep_field)
        data = list(tasks.values())[-1]
    else:
        assert point.data
        data = users_file(point.data, tuple(folders))
    if isinstance(point, Decomposition):
        return tasks | _decomposition(point, data)
    if isinstance(point, Extraction):
        return tasks | _extraction(point, data)
    if isinstance(point, Recurrence):
        return tasks | {"rqa": _recurrence(point, data)}
    return tasks | {"survey": task("survey", {}, {"data": data}, (1, 100))}


def _simulation(point: Experiment, system: System, keep_field: bool) -> dict[str, Task]:
    interval, transient, samples = point.timing(system)
    steps = (samples * interval + transient) / (system.scheme(point.refine).step or 1)
    seconds = steps * (4e-8 + 5e-9 * system.size * point.refine)
    options = point.model_dump(mode="json", include=_SIMULATE_KEYS)
    options |= {"interval": interval, "transient": transient}
    if not isinstance(system, GridField):
        options["variable"] = point.variable
        shape = samples, 1 if point.variable else system.size
        return {"series": task("simulate", options, {}, shape, seconds, copies=0)}

    try:
        shape = samples, len(point.observe.picks(system.x))
    except InputError as error:
        raise InputError(f"observe.points: {error}") from None
    whole = task("simulate", options, {}, (samples, 2 * system.size), seconds, copies=0)
    window = point.observe.model_dump(mode="json")
    observed = task("observe", window, {"field": whole}, shape)
    observed = replace(
        observed, output_bytes=2 * observed.output_bytes, working_bytes=8 * observed.output_bytes
    )
    if keep_field:
        return {"field": whole, "observed": observed}
    # Cropped as it is simulated. The values are the same, and so is the key that later stages see.
    cropped = replace(whole, key=observed.key, options=options | {"observe": window})
    return {"observed": replace(cropped, shape=shape, output_bytes=observed.output_bytes)}


def _decomposition(point: Decomposition, data: Source) -> dict[str, Task]:
    samples, cells = data.shape
    rank = min(samples, cells)
    for name in ("pca", "ica"):
        if (getattr(point, name).components or 0) > rank:
            raise InputError(
                f"{name}.components exceeds the {samples} samples or the {cells} channels"
            )
    gram = 2e-10 * samples * cells * rank + 2e-9 * rank**3
    components = point.ica.components or min(rank, samples // 10 + 2)
    steps = point.ica.steps or {"lbfgs": 300, "natural_gradient": 20_000}[point.ica.solver]
    step = (1 + 4 * point.with_phase) * (1e-4 + samples * components * (3e-11 * components + 2e-9))
    settings = {
        "whiten": (point.ica.model_dump(include=set(FieldOptions.model_fields)), gram),
        "pca": (point.pca.model_dump(), gram),
        "ica": (point.ica.model_dump(), gram + steps * step),
    }
    phase = {"with_phase": point.with_phase}
    tasks = {
        stage: task(stage, options | phase, {"data": data}, data.shape, seconds, copies=24)
        for stage, (options, seconds) in settings.items()
    }
    trained: dict[str, Source] = {"ica": tasks["ica"]}
    if checks := point.stability:
        seconds = 2 * checks.runs * (1 + checks.nulls) * 200 * step
        tasks["stability"] = task("stability", checks.model_dump(), trained, (rank, 3), seconds, 24)
    if point.controls:
        tasks["controls"] = task("controls", {"seed": point.seed}, trained, (4, 4), 400 * step, 24)
    options = point.statistics.model_dump(mode="json")
    inputs: dict[str, Source] = {"data": data, **tasks}
    seconds = 0.1 + 5e-7 * samples * components
    return tasks | {"statistics": task("measure", options, inputs, (rank, 100), seconds, 20)}


def _extraction(point: Extraction, data: Source) -> dict[str, Task]:
    tasks: dict[str, Task] = {}
    if point.mixture:
        shape = data.shape[0], point.mixture.channels
        data = tasks["mixture"] = task("mix", point.mixture.model_dump(), {"source": data}, shape)
    samples, channels = data.shape
    per_angle = 1e-4 + 1e-10 * samples**2
    inputs = {"mixtures": data}
    if point.baseline:
        options = {"method": point.baseline, "seed": point.extract.seed}
        tasks["extracted"] = task(
            "baseline", options, inputs, data.shape, 3e-6 * samples * channels
        )
    elif not point.only_angles:
        extract = point.extract
        if samples < FEWEST_SAMPLES or extract.components > channels:
            raise InputError(
                f"extract needs {FEWEST_SAMPLES} samples, and a channel for each component"
            )
        planes = 1 if channels == 2 else 3 * channels
        once = (
            planes * extract.angles * per_angle if extract.method == "search" else 0.15 * channels
        )
        seconds = extract.components * (once + extract.test * (once + 0.5))
        tasks["extracted"] = task(
            "extract", extract.model_dump(mode="json"), inputs, data.shape, seconds, 40
        )
    if angles := point.score_angles:
        options, seconds = angles.model_dump(mode="json"), 2 * angles.angles * per_angle
        tasks["angles"] = task("score_angles", options, inputs, (angles.angles, 6), seconds)
    return tasks | {"evaluation": task("evaluate", {}, dict(tasks), (1, 100))}


def _recurrence(point: Recurrence, data: Source) -> Task:
    samples, channels = data.shape
    options = point.rqa.model_dump(mode="json")
    plots = 1 if point.system and not isinstance(point.system, GridField) else channels
    for name, value in options.items():
        plots *= len(value) if isinstance(value, list) and name != "band" else 1
    length = point.rqa.window or samples
    lost = ((max(point.rqa.listed("embedding")) or 1) - 1) * (max(point.rqa.listed("delay")) or 1)
    if length > samples:
        raise InputError(f"rqa.window is longer than the {samples} samples")
    if length < lost + 2:
        raise InputError(f"{length} samples are too short for rqa.embedding and rqa.delay")
    plots *= samples // (point.rqa.step or length // 2 or 1) if point.rqa.window else 1
    seconds = plots * length**2 * (1e-9 if point.rqa.neighbours else 3e-10)
    shape = plots, 100 + 3 * length * point.rqa.histograms
    return task("rqa", options, {"data": data}, shape, seconds, copies=100 if channels < 4 else 8)
