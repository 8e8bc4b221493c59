"""What real sensors do to a mixture: they hear late or dully, drift, spike and crackle."""

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.systems.noise import standardised
from chaosep.systems.options import MixOptions

_SPIKE_SIZE, _BURST_SIZE, _BURSTS = 40, 5, 5


def heard(originals: Array, mixing: Array, delays: Array, poles: Array) -> Array:
    """(time, channel), with a delay and a pole for each entry of `mixing`.

    Before its start, a source is taken to rest at its first value.
    """
    times = np.arange(len(originals))
    mixtures = np.zeros((len(originals), len(mixing)))
    for (channel, source), pole in np.ndenumerate(poles):
        late = originals[(times - delays[channel, source]).clip(0), source]
        smooth, _ = scipy.signal.lfilter([1 - pole], [1, -pole], late, zi=pole * late[:1])
        mixtures[:, channel] += mixing[channel, source] * smooth
    return mixtures


def dirt(shape: tuple[int, ...], options: MixOptions, generator: np.random.Generator) -> Array:
    """In standard deviations of each mixture."""
    samples, channels = shape
    added = options.drift * standardised(generator.standard_normal(shape).cumsum(axis=0))
    places = (generator.integers(size, size=options.spikes) for size in shape)
    added[*places] += _SPIKE_SIZE * generator.choice([-1, 1], options.spikes)
    room, length = samples // _BURSTS, int(options.bursts * (samples // _BURSTS))
    for start in room * np.arange(_BURSTS) + generator.integers(room - length + 1, size=_BURSTS):
        added[start : start + length] += _BURST_SIZE * generator.standard_normal((length, channels))
    return added
