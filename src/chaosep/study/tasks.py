"""The tasks of each point: calls of stages, named by all that their results depend on."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from chaosep.code.loading import is_users
from chaosep.code.meaning import Code, code_of
from chaosep.errors import InputError
from chaosep.study import costs
from chaosep.study.costs import Cost, Shape
from chaosep.study.expanding import Sweep, at_point
from chaosep.study.fingerprints import digest
from chaosep.study.inputs import File, Inputs, datasets_wanted
from chaosep.study.schema import Experiment
from chaosep.study.spans import span_of
from chaosep.study.stages import STAGES, Stage
from chaosep.study.sweeps import settings
from chaosep.systems.base import Flow, GridField, System
from chaosep.systems.catalogue import reference_of
from chaosep.systems.options import SimulateOptions

_RUNNER = "chaosep.jobs.computing:"
_SIMULATE_KEYS = {"system", *SimulateOptions.model_fields}
_ASIDE = ("shared", "before")  # inputs from other points
_SECONDS_PER_CALL, _SECONDS_PER_VALUE = 5e-4, 2e-8
_SECONDS_PER_READ_VALUE = 2e-7


@dataclass(frozen=True, slots=True)
class Task:
    """One call of one stage. Its key covers its options, its code and the keys of its inputs.

    A simulation's key ends in its span, so that those of one orbit begin alike.
    """

    stage: Stage
    key: str
    code: Code
    options: dict[str, Any]
    inputs: dict[str, "Task | File"]
    loads: dict[str, str]  # further keywords of the call, as references to code
    shape: Shape
    seconds: float
    output_bytes: float
    working_bytes: float
    is_threaded: bool
    is_alone: bool = False  # in its file

    @property
    def users_code(self) -> set[str]:
        """The digests of this and the earlier tasks that run code of the user's."""
        sources = (each for name, each in self.inputs.items() if name not in _ASIDE)
        earlier = (each.users_code for each in sources if isinstance(each, Task))
        own = {self.code.digest for each in self.loads.values() if is_users(each)}
        return own.union(*earlier)


Point = dict[str, Task]  # by the name of the result


class Tasks:
    """The tasks of one experiment."""

    def __init__(self, sweep: Sweep, inputs: Inputs) -> None:
        self._sweep, self._inputs = sweep, inputs
        self._stages = [each for each in STAGES.values() if sweep.points[0].kind in each.kinds]
        self._keeps_fields = sweep.varies("observe")
        try:
            self.files = inputs.files([point.data for point in sweep.points], bool(sweep.cohort))
        except InputError as error:
            raise InputError(f"experiments.{sweep.name}: data: {error}") from None
        self.points = self._estimates() if sweep.cohort else [{} for _ in sweep.points]
        rows = zip(sweep.points, self.files, self.points, sweep.predecessors, strict=True)
        for (point, file, tasks, before), setting in zip(rows, settings(sweep.axes), strict=True):
            try:
                self._add(point, file, tasks, None if before is None else self.points[before])
            except InputError as error:
                raise InputError(f"experiments.{sweep.name}: {error}{at_point(setting)}") from None

    def _task(
        self,
        stage: Stage,
        options: dict[str, Any],
        inputs: dict[str, Any],
        cost: Cost,
        span: str = "",
        **loads: str,
    ) -> Task:
        code = code_of((_RUNNER, stage.function, *loads.values()), self._inputs.code_folders)
        given = {**options, "duration": None} if span else options
        sources = [
            [n, s.key.removesuffix(span) if n == "field" else s.key] for n, s in inputs.items()
        ]
        key = digest([stage.name, code.digest, given, sources]) + span
        size = cost.shape[0] * cost.shape[1]
        values = max([size, *(each.shape[0] * each.shape[1] for each in inputs.values())])
        is_read = any(isinstance(each, File) for each in inputs.values())
        per_value = _SECONDS_PER_READ_VALUE if is_read else _SECONDS_PER_VALUE
        seconds = cost.seconds + _SECONDS_PER_CALL + per_value * values
        sizes = 8 * size, 8 * values * cost.copies
        return Task(
            stage, key, code, options, inputs, loads, cost.shape, seconds, *sizes, stage.is_threaded
        )

    def _add(
        self, point: Experiment, file: File | None, tasks: Point, before: Point | None
    ) -> None:
        wanted = {each: datasets_wanted(each, self._inputs.code_folders) for each in point.measure}
        if point.system:
            keep_field = any("field" in names for names in wanted.values())
            tasks |= self._simulation(point, point.system, keep_field, before)
        source: Any = file or list(tasks.values())[-1]
        if point.system and point.lyapunov:
            tasks["lyapunov"] = self._lyapunov(point, point.system, source)
        if isinstance(point.system, Flow) and self._sweep.has_diagram:
            tasks["flow_maxima"] = self._maxima(point, point.system, source)
        at_hand: dict[str, Any] = {"data": source, **tasks}
        for stage in self._stages:
            options = None if stage.name in point.skip else stage.options(point)
            if options is None or not all(name in at_hand for name in stage.needs):
                continue
            inputs = {name: at_hand[name] for name in stage.needs + stage.uses if name in at_hand}
            cost = stage.cost(point, at_hand["data"].shape)
            tasks[stage.result] = at_hand[stage.result] = self._task(stage, options, inputs, cost)
            if stage.becomes_data:
                at_hand["data"] = tasks[stage.result]
        if not (file and file.is_guessed):
            point.check_size(*at_hand["data"].shape)

        at_hand = {**({"series": file, "observed": file} if file else {}), **tasks, "data": source}
        at_hand.pop("shared", None)
        for reference, names in wanted.items():
            result = reference.rpartition(":")[2].rpartition(".")[2]
            if result in (*tasks, "data", "summary"):
                raise InputError(f"measure: another result is named '{result}'; rename {reference}")
            inputs = _chosen(reference, names, at_hand)
            cost = Cost((1, 100), point.measure_seconds)
            options = {"name": result, "reference": reference}
            task = self._task(STAGES["measure"], options, inputs, cost, function=reference)
            tasks[result] = at_hand[result] = task
        if not tasks:
            raise InputError("skip: no stage is left")

    def _simulation(
        self, point: Experiment, system: System, keep_field: bool, before: Point | None
    ) -> Point:
        interval, transient, samples = point.timing(system)
        transient = transient if before is None else point.transient or 0.0
        steps = (samples * interval + transient) / _step(system, point.refine)
        seconds = costs.simulation(system.size, steps, point.refine)
        options = point.model_dump(mode="json", include=_SIMULATE_KEYS)
        options |= {"interval": interval, "transient": transient}
        span = span_of(samples, options["duration"])
        earlier = {"before": next(iter(before.values()))} if before else {}
        simulation = functools.partial(
            self._task, STAGES["simulate"], span=span, equation=reference_of(system)
        )
        if not isinstance(system, GridField):
            cost = Cost((samples, 1 if point.variable else system.size), seconds, copies=0)
            return {"series": simulation(options | {"variable": point.variable}, earlier, cost)}

        observe, dimensions = point.window(system), len(system.shape)
        try:
            windows = len(observe.starts(system.x, system.is_periodic)) if observe.pool else 1
            cells = len(observe.picks(system.x)) ** dimensions
        except InputError as error:
            raise InputError(f"observe.points: {error}") from None
        shape = (
            samples * windows**dimensions,
            cells * (1 if point.variable else len(system.variables)),
        )
        field = simulation(options, earlier, Cost((samples, 2 * system.size), seconds, copies=0))
        field = replace(field, is_threaded=system.uses_threads, is_alone=True)  # it gets a link
        window = observe.model_dump(mode="json")
        window |= {"count_defects": system.has_defects, "variable": point.variable}
        cost = Cost(shape, copies=0)
        observed = self._task(STAGES["observe"], window, {"field": field}, cost, span)
        observed = replace(observed, output_bytes=2 * observed.output_bytes)  # with its phase
        if keep_field or point.keep_field or self._keeps_fields:
            return {"field": field, "observed": observed}
        # Cut as it is simulated. The values are the same, and so is the key that later stages see.
        cut = replace(field, key=observed.key, options=options | {"window": window}, is_alone=False)
        return {"observed": replace(cut, shape=shape, output_bytes=observed.output_bytes)}

    def _lyapunov(self, point: Experiment, system: System, simulation: Task) -> Task:
        assert point.lyapunov and point.duration
        count, duration = point.lyapunov.count_of(system), point.lyapunov.duration or point.duration
        options = point.model_dump(mode="json", include={"system", "refine", "seed"})
        steps = duration / _step(system, point.refine) * (count + 1)
        cost = Cost((count, 3), costs.simulation(system.size, steps, point.refine), copies=0)
        options |= {"count": count, "duration": duration}
        inputs = {"data": simulation}
        return self._task(STAGES["lyapunov"], options, inputs, cost, equation=reference_of(system))

    def _maxima(self, point: Experiment, flow: Flow, simulation: Task) -> Task:
        assert point.duration
        options = {"system": flow.model_dump(mode="json"), "duration": point.duration / 2}
        cost, inputs = Cost((1, 300), simulation.seconds, copies=0), {"data": simulation}
        return self._task(STAGES["flow_maxima"], options, inputs, cost, equation=reference_of(flow))

    def _estimates(self) -> list[Point]:
        """Each file's length and estimates, and what the files of each setting agree on."""
        points: list[Point] = []
        for point, file in zip(self._sweep.points, self.files, strict=True):
            assert file and point.data
            options = point.open_to_estimates() if point.data.shared else {}
            cost = Cost((1, 10), 0.02 + 3e-6 * file.shape[0] * file.shape[1] * bool(options))
            points.append(
                {"estimates": self._task(STAGES["estimate"], options, {"data": file}, cost)}
            )
        settings_count = len(points) // len(self._sweep.axes[0])
        for cohort in (points[first::settings_count] for first in range(settings_count)):
            if cohort[0]["estimates"].options:
                pooled = {f"estimates/{k}": each["estimates"] for k, each in enumerate(cohort)}
                shared = self._task(STAGES["share"], {}, pooled, Cost((1, 10), 1e-3 * len(cohort)))
                for each in cohort:
                    each["shared"] = shared
        return points


def _step(system: System, refine: int) -> float:
    # An error in the user's code marks its point when that is simulated.
    try:
        return system.scheme(refine).step or 1
    except Exception:
        if not is_users(reference_of(system)):
            raise
        return 1


def _chosen(reference: str, wanted: dict[str, bool], at_hand: dict[str, Any]) -> dict[str, Any]:
    missing: Sequence[str] = [name for name, must in wanted.items() if must and name not in at_hand]
    inputs = {name: at_hand[name] for name in wanted if name in at_hand}
    if missing or not inputs:
        problem = f"there is no dataset '{missing[0]}'" if missing else "it takes no dataset"
        raise InputError(
            f"measure: {reference}: {problem}; name its parameters from {', '.join(at_hand)}"
        )
    return inputs
