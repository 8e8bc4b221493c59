"""Roughly what each stage costs for data of a shape. It sizes the batches and the requests."""

import math
from typing import Any, NamedTuple

Shape = tuple[int, int]  # samples and channels


class Cost(NamedTuple):
    shape: Shape  # of the result
    seconds: float = 0
    copies: float = 8  # of the largest array, held at once


def few_numbers(point: Any, data: Shape) -> Cost:
    return Cost((1, 100))


def like_the_data(point: Any, data: Shape) -> Cost:
    return Cost(data)


def simulation(size: int, steps: float, refine: int) -> float:
    return steps * (4e-8 + 5e-9 * size * refine)


def whitening(point: Any, data: Shape) -> Cost:
    return Cost(data, 2e-10 * math.prod(data) * min(data) + 2e-9 * min(data) ** 3, 24)


def _components(point: Any, data: Shape) -> int:
    return point.ica.components or min(*data, data[0] // 10 + 2)


def _ica_step(point: Any, data: Shape) -> float:
    count = _components(point, data)
    return (1 + 4 * point.with_phase) * (1e-4 + data[0] * count * (3e-11 * count + 2e-9))


def ica(point: Any, data: Shape) -> Cost:
    steps = point.ica.steps or {"lbfgs": 300, "natural_gradient": 20_000}[point.ica.solver]
    return Cost(data, whitening(point, data).seconds + steps * _ica_step(point, data), 24)


def stability(point: Any, data: Shape) -> Cost:
    trainings = 2 * point.stability.runs * (1 + point.stability.nulls)
    return Cost((min(data), 3), trainings * 200 * _ica_step(point, data), 24)


def controls(point: Any, data: Shape) -> Cost:
    return Cost((4, 4), 400 * _ica_step(point, data), 24)


def statistics(point: Any, data: Shape) -> Cost:
    seconds = 0.1 + 5e-7 * data[0] * _components(point, data) + 25 * _ica_step(point, data)
    return Cost((min(data), 100), seconds, 20)


def mixing(point: Any, data: Shape) -> Cost:
    return Cost((data[0], point.mixture.channels))


def _one_angle(samples: int) -> float:
    return 1e-4 + 1e-10 * samples**2


def extraction(point: Any, data: Shape) -> Cost:
    (samples, channels), options = data, point.extract
    planes = 1 if channels == 2 else 3 * channels
    is_search = options.method == "search"
    once = planes * options.angles * _one_angle(samples) if is_search else 0.15 * channels
    each = once + options.test + 2 * (options.taps != 1) + options.denoise * (1 + 2e-4 * samples)
    count = 3 if options.components == "auto" else options.components
    return Cost(data, count * each, 40 if options.taps == 1 and not options.test else 120)


def baseline(point: Any, data: Shape) -> Cost:
    return Cost(data, 3e-6 * math.prod(data))


def angles(point: Any, data: Shape) -> Cost:
    count = point.score_angles.angles
    return Cost((count, 6), 2 * count * _one_angle(data[0]))


def _plots(point: Any, options: Any, channels: int) -> int:
    series = 1 if hasattr(point.system, "variables") else channels
    return series * math.prod(len(v) for v in vars(options).values() if isinstance(v, list))


def network(point: Any, data: Shape) -> Cost:
    (samples, channels), options = data, point.recurrence_network
    plots = _plots(point, options, channels)
    seconds = plots * samples**2 * (2e-8 if options.paths else 1.5e-9)
    return Cost((samples, 3 * plots), seconds, 50 + samples / 64 / channels)


def diagnosis(point: Any, data: Shape) -> Cost:
    return Cost((4000, 8), 1.2 + 3e-6 * math.prod(data), 60)


def denoising(point: Any, data: Shape) -> Cost:
    return Cost(data, data[1] * (1 + 2e-4 * data[0]), 100)


def recurrence(point: Any, data: Shape) -> Cost:
    (samples, channels), options = data, point.rqa
    plots = _plots(point, options, channels)
    length = options.window or samples
    plots *= max(samples // options.stride, 1) if options.window else 1
    seconds = plots * length**2 * (1e-9 if options.neighbours else 3e-10)
    seconds += options.intervals * (3 * seconds + 5e-3 * plots)
    return Cost((plots, 100 + 3 * length * options.histograms), seconds, 100 if channels < 4 else 8)
