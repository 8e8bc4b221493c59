"""The end of a simulation's key, which says how much of its orbit it holds."""

import functools

from chaosep.study.fingerprints import digest

_COUNT_DIGITS, _DURATION_DIGITS = 10, 6
_DIGITS = _COUNT_DIGITS + _DURATION_DIGITS


@functools.cache
def span_of(samples: int, duration: float) -> str:
    return f"{samples:0{_COUNT_DIGITS}x}{digest(duration)[:_DURATION_DIGITS]}"


def orbit_of(key: str) -> str:
    return key[:-_DIGITS]


def samples_of(key: str) -> int:
    return int(key[-_DIGITS:-_DURATION_DIGITS], 16)
