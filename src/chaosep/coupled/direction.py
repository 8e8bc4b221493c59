"""The direction of a coupling, with the reason in words.

A better forecast alone does not show a drive. A clean series also helps to forecast a noisy one
that is merely like it, so each gain must pass a second check, which such help fails.
"""

from dataclasses import dataclass

from chaosep.arrays import Array
from chaosep.coupled.drive import Drive
from chaosep.coupled.dynamics import Dynamics

_CERTAIN = 3.0  # standard errors
_AUTONOMOUS = 3.0  # dB, from a series' own past, beyond what the other tells of it
_LIKE, _SYNCHRONOUS = 5.0, 8.0  # dB, from the other alone
# Likeness alone gave gains up to these shares of the target's image, and of the source's.
_OF_TARGET, _OF_SOURCE = 1 / 3, 1 / 7
_OF_REVERSE = 0.1  # the least share of the larger gain that makes a drive mutual


@dataclass(frozen=True)
class Side:
    """A series as a possible source."""

    own: Dynamics
    drive: Drive
    null_gains: Array  # in the other's forecast, after shifts
    has_echo: bool  # whether its surprises come back in the other's

    @property
    def helps(self) -> bool:
        return self.drive.certainty >= _CERTAIN and self.drive.gain > self.null_gains.max(initial=0)


def direction(x: Side, y: Side) -> tuple[str, str]:
    is_nonlinear = x.own.is_nonlinear or y.own.is_nonlinear
    is_predictable = is_nonlinear or x.own.is_predictable or y.own.is_predictable
    less, more = sorted((x.drive.image, y.drive.image))
    # In a series that foretells itself, the past and the future say the same.
    is_synchronous = (is_nonlinear and more >= _LIKE) or (is_predictable and less >= _SYNCHRONOUS)

    if x.helps and y.helps:
        smaller, larger = sorted((x.drive.gain, y.drive.gain))
        if is_nonlinear:
            is_mutual = all(_is_beyond_likeness(each.drive, more, more) for each in (x, y))
        else:
            is_mutual = x.has_echo and y.has_echo and not is_synchronous
        if is_mutual and smaller >= _OF_REVERSE * larger:
            return "both", "each one's past improves the forecast of the other"
    elif x.helps or y.helps:
        way, source, target = ("x_to_y", x, y) if x.helps else ("y_to_x", y, x)
        forth, back = source.drive, target.drive
        # If noise were merely shared, its present would help far more than its past.
        least = 0 if source.has_echo and not is_predictable else _CERTAIN
        is_earlier = forth.precedence > least and not is_synchronous
        if is_earlier or (is_nonlinear and _is_beyond_likeness(forth, forth.image, back.image)):
            return way, "its past improves the other's forecast, and no effect the other way shows"
    if is_synchronous:
        return "undecided", "the series are in or near synchrony: one can be read from the other"
    if x.helps or y.helps:
        return "undecided", "synchrony or a shared signal could explain the better forecasts"
    return "undecided", "neither one's past clearly improves the forecast of the other"


def _is_beyond_likeness(drive: Drive, target_image: float, source_image: float) -> bool:
    """Whether the target has dynamics of its own, and gains more than a cleaner view would give."""
    least = max(_OF_TARGET * target_image, _OF_SOURCE * source_image)
    return drive.autonomy >= _AUTONOMOUS and drive.gain >= least
