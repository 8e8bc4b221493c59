"""Which sources are further from Gaussian than a search among Gaussian ones would find."""

import numpy as np

from chaosep.arrays import Array
from chaosep.stats.dependence import variance_of_sum

# For a standard normal y: E[ln cosh y], its slope against y², and the s.d. that the line leaves.
_MEAN, _SLOPE, _SCATTER = 0.374567, 0.302853, 0.079548
# The best direction among k Gaussian ones is about 1.8·√k standard errors out, by chance alone.
_PER_ROOT_DIRECTION, _MARGIN = 1.8, 2.5


def non_gaussian(sources: Array) -> Array:
    """Each source that passes leaves fewer directions to chance, which lowers the bar."""
    distances = np.array([_distance(each) for each in sources.T])
    passed = np.zeros(len(distances), bool)
    while not passed.all():
        rivals = (np.count_nonzero(~passed) - 1) * (1 + np.iscomplexobj(sources))
        passing = ~passed & (distances > _MARGIN + _PER_ROOT_DIRECTION * np.sqrt(rivals))
        if not passing.any():
            break
        passed |= passing
    return passed


def _distance(source: Array) -> float:
    """In standard errors. A complex source also stands out by not being circular."""
    source = (source - source.mean()) / source.std()
    if not np.iscomplexobj(source):
        contrast = np.logaddexp(source, -source) - np.log(2) - _MEAN - _SLOPE * (source**2 - 1)
        return _in_errors(contrast / _SCATTER)
    along = source * np.exp(-0.5j * np.angle(np.mean(source**2)))
    power = np.abs(source) ** 2
    return max(_in_errors((along**2).real), _in_errors((power**2 - 4 * power + 2) / 2))


def _in_errors(terms: Array) -> float:
    """The size of the mean of terms that have mean 0 and variance 1 if the source is Gaussian."""
    centred = terms - terms.mean()
    inflation = max(variance_of_sum(centred)[0] / max(centred @ centred, 1e-300), 1)
    return abs(terms.mean()) * np.sqrt(len(terms) / inflation)
