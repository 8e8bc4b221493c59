"""The direction of a coupling, with the reason in words.

A better forecast alone does not show a drive. A clean series also helps to forecast a noisy one
that is merely like it, so each gain must pass a second check, which such help fails.
"""

from dataclasses import dataclass

from chaosep.coupled.drive import Drive

_CERTAIN = 3.0  # standard errors
# Gains, in decibels, that make a series...
_NONLINEAR = 0.3  # over a linear forecast
_PREDICTABLE = 8.0  # from its own past
_AUTONOMOUS = 3.0  # from its own past, beyond what the other tells of it
_LIKE, _SYNCHRONOUS = 5.0, 8.0  # from the other alone
# Likeness alone gave gains up to these shares of the target's image, and of the source's.
_OF_TARGET, _OF_SOURCE = 1 / 3, 1 / 7
_OF_REVERSE = 0.1  # the least share of the larger gain that makes a drive mutual


@dataclass(frozen=True)
class Side:
    """A series as a possible source. Its gains are those of the forecast from its own past."""

    predictability: float
    nonlinearity: float
    drive: Drive
    null_gain: float  # the highest in the other's forecast, after a shift

    @property
    def helps(self) -> bool:
        return self.drive.certainty >= _CERTAIN and self.drive.gain > max(self.null_gain, 0)


def direction(x: Side, y: Side, has_two_echoes: bool) -> tuple[str, str]:
    is_nonlinear = max(x.nonlinearity, y.nonlinearity) >= _NONLINEAR
    is_predictable = is_nonlinear or max(x.predictability, y.predictability) >= _PREDICTABLE
    less, more = sorted((x.drive.image, y.drive.image))
    # In a series that foretells itself, the past and the future say the same.
    is_synchronous = (is_nonlinear and more >= _LIKE) or (is_predictable and less >= _SYNCHRONOUS)

    if x.helps and y.helps:
        smaller, larger = sorted((x.drive.gain, y.drive.gain))
        if is_nonlinear:
            is_mutual = all(_is_beyond_likeness(each.drive, more, more) for each in (x, y))
        else:
            is_mutual = has_two_echoes and not is_synchronous
        if is_mutual and smaller >= _OF_REVERSE * larger:
            return "both", "each one's past improves the forecast of the other"
    elif x.helps or y.helps:
        way, forth, back = ("x_to_y", x.drive, y.drive) if x.helps else ("y_to_x", y.drive, x.drive)
        is_earlier = forth.precedence >= _CERTAIN and not is_synchronous
        if is_earlier or (is_nonlinear and _is_beyond_likeness(forth, forth.image, back.image)):
            return way, "its past improves the other's forecast, and not the other way round"
    if is_synchronous:
        return "undecided", "the series are in or near synchrony: one can be read from the other"
    if x.helps or y.helps:
        return "undecided", "synchrony or a shared signal could explain the better forecasts"
    return "undecided", "neither one's past clearly improves the forecast of the other"


def _is_beyond_likeness(drive: Drive, target_image: float, source_image: float) -> bool:
    """Whether the target has dynamics of its own, and gains more than a cleaner view would give."""
    least = max(_OF_TARGET * target_image, _OF_SOURCE * source_image)
    return drive.autonomy >= _AUTONOMOUS and drive.gain >= least
