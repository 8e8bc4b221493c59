"""The steps of a time: which are uneven, and how long the others are."""

from collections.abc import Iterator

import numpy as np

from chaosep.arrays import Array
from chaosep.labelled import as_numbers

_JITTER = 0.1  # of a step; calendar months vary by as much
_MOST_DIGITS = 12
_SECONDS = {"h": 3600, "min": 60, "s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}
DAY = 86_400


def uneven_steps(time: Array) -> Array:
    places = as_numbers(time) * (DAY if time.dtype.kind in "mMO" else 1)  # as they are printed
    steps = np.diff(places)
    if np.isnan(usual := np.median(steps)):
        return np.isnan(steps)
    is_even = np.abs(steps - usual) <= 1.001 * _JITTER * abs(usual)
    for rounding in () if is_even.all() else _roundings(places, time.dtype):
        is_near = (np.abs(steps - usual) <= 1.001 * rounding) & (rounding < 0.51 * abs(usual))
        if is_near.any():
            # The median is rounded itself: among steps of 1 and 2, one of 3 is a gap.
            is_even |= is_near & (np.abs(steps - steps.mean(where=is_near)) <= 1.1 * rounding)
        if is_even.all():
            break
    return ~is_even | (steps == 0)


def _roundings(places: Array, dtype: np.dtype) -> Iterator[Array | float]:
    """The last digit if times are cut to some decimals or to single precision, then to figures."""
    sizes = np.abs(places)
    yield float(np.spacing(np.float32(sizes.max()))) if dtype == np.float32 else _last_digit(places)
    decades = 10 ** np.floor(np.log10(np.where(sizes > 0, sizes, 10.0**-_MOST_DIGITS)))
    yield np.maximum(decades[1:], decades[:-1]) * _last_digit(places / decades)


def _last_digit(numbers: Array) -> float:
    def fits(some: Array, digits: int) -> bool:
        return bool(np.abs(some - some.round(digits)).max() <= 10.0 ** -(digits + 3))

    # A few numbers rule out most lengths quickly.
    fitting = (d for d in range(_MOST_DIGITS) if fits(numbers[-9:], d) and fits(numbers, d))
    return 10.0 ** -next(fitting, _MOST_DIGITS)


def numbers_rows(time: Array) -> bool:
    """As the index that pandas and xarray give to data without one."""
    return time.dtype.kind == "i" and np.array_equal(time, np.arange(len(time)))


def step_in_words(step: float, time: Array) -> str:
    """Dates count in days, which say little of a short step."""
    words, seconds = f"the time step is {abs(step):.6g}", abs(step) * DAY
    if time.dtype.kind not in "mMO":
        return words
    unit = next((unit for unit, size in _SECONDS.items() if 0.999 * size < seconds < DAY - 1), None)
    return f"{words} days ({seconds / _SECONDS[unit]:.5g} {unit})" if unit else f"{words} days"
