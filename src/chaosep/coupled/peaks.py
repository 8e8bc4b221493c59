"""At which lag the series go together best."""

import numpy as np

from chaosep.arrays import Array
from chaosep.coupled.shifts import LEVEL, Shifts
from chaosep.coupled.views import BACK, CROSS, FORTH, JOINT, SURPRISES, Views

_SAME_HILL = 0.8  # of its height
_PLAIN = 0.4  # a likeness that places the lag, even where cycles make it no proof of coupling
_ECHO = 2.0  # times the evidence at no lag
_CLEAR = 1.3  # times the highest of the null
_TIE = 1e-7


def best_lag(views: Views, p_values: dict[str, float], shifts: Shifts) -> tuple[int, str]:
    """In samples, with the view that shows it.

    It is the profile's peak, unless the series are of unlike kind: then equal values mean nothing,
    but those of one may still recur when the other's do, or foretell its surprises.
    """
    cross, likeness = _peak(shifts.near(views.profile)), shifts.near(views.likeness)
    if p_values[JOINT] < LEVEL or likeness.max() >= _PLAIN:
        joint = _peak(likeness)
        first, last = np.sort([cross, joint]) + shifts.searched
        is_same_hill = likeness[first : last + 1].min() >= _SAME_HILL * likeness.max()
        return (cross, CROSS) if is_same_hill else (joint, JOINT)
    view = min((SURPRISES, FORTH, BACK), key=lambda name: p_values[name])
    if p_values[CROSS] < LEVEL or p_values[view] >= LEVEL:
        return cross, CROSS
    return _peak(shifts.near(views.evidence[view])), view


def leads(views: Views, shifts: Shifts) -> tuple[int, int]:
    """After how many samples x best foretells the surprises of y, and y those of x."""
    return _lead(views.evidence[FORTH], shifts), _lead(views.evidence[BACK][::-1], shifts)


def _lead(curve: Array, shifts: Shifts) -> int:
    """1 without a clear peak: a lag picked by chance would flatter the forecast that uses it."""
    later = shifts.near(curve)[shifts.searched + 1 :]
    return int(later.argmax()) + 1 if later.max() > _CLEAR * shifts.far(curve).max() else 1


def echoes(views: Views, shifts: Shifts) -> tuple[bool, bool]:
    """Whether the surprises of x come back in later ones of y, and those of y in x."""
    curve = views.evidence[SURPRISES]
    before, now, after = np.split(shifts.near(curve), [shifts.searched, shifts.searched + 1])
    least = max(_ECHO * now[0], _CLEAR * shifts.far(curve).max())
    return bool(after.max() > least), bool(before.max() > least)


def _peak(curve: Array) -> int:
    """Of equal peaks, the nearest to lag 0."""
    lags = np.flatnonzero(curve >= curve.max() - _TIE * abs(curve.max())) - len(curve) // 2
    return int(lags[np.abs(lags).argmin()])
