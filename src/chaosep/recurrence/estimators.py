"""Choose the delay, the Theiler window and the embedding dimension from a series."""

import math
from dataclasses import dataclass
from functools import cached_property

import numba
import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.series import complete, time_first
from chaosep.labelled import Data, described
from chaosep.provenance import provenance
from chaosep.recurrence.batch import refuse_if_long
from chaosep.stats.correlations import autocorrelation_of, correlation_time
from chaosep.stats.options import SurrogateOptions
from chaosep.stats.randomised import draw

FEWEST_SAMPLES = 50
_MOST_DIMENSIONS = 10
_MOST_LAGS = 400
_MOST_PAIRS = 20_000  # for each value of the mutual information
_MOST_QUERIES = 500  # states whose nearest neighbour is tested
_FEWEST_TESTED = 0.1  # of those; a dimension in which gaps leave fewer cannot be chosen
_PAIRS_AT_ONCE = 2 * 10**7  # between chances to interrupt
_FEW_FALSE, _MANY_FALSE = 0.02, 0.1
_BELOW_CHANCE = 2.5  # the factor by which dynamics must have fewer false neighbours than noise
_STRETCH, _LONELY = 10.0, 2.0  # Kennel's two criteria for a false neighbour


@dataclass
class Estimator:
    """Estimates for one series, each computed when it is first needed.

    Missing values are bridged for the correlations, and no neighbour may touch one.
    """

    series: Array

    def __post_init__(self) -> None:
        if len(self.series) < FEWEST_SAMPLES:
            raise InputError(
                f"{len(self.series)} samples are too few to choose an embedding, which needs "
                f"{FEWEST_SAMPLES}; give embedding and delay"
            )
        self._is_missing = np.isnan(self.series)
        if self._is_missing.any():
            known = np.flatnonzero(~self._is_missing)
            self.series = np.interp(np.arange(len(self.series)), known, self.series[known])
        centred = self.series - self.series.mean()
        centred /= np.abs(centred).max() or 1.0  # keeps the squares in range
        self.series = centred / (centred.std() or 1.0)

    @cached_property
    def autocorrelation(self) -> Array:
        return autocorrelation_of(self.series)

    @cached_property
    def correlation_time(self) -> int:
        return correlation_time(self.autocorrelation)

    @property
    def theiler(self) -> int:
        """Three correlation times, and at most a tenth of the series."""
        return min(3 * self.correlation_time, len(self.series) // 10)

    @cached_property
    def information(self) -> tuple[Array, Array]:
        """Lags, and the mutual information at each."""
        count = len(self.series)
        longest = min(max(6 * self.correlation_time, 12), count // 5)
        lags = np.arange(0, longest + 1, -(-longest // _MOST_LAGS))
        return lags, _information(self.series, lags)

    @cached_property
    def delay(self) -> int:
        """The first minimum of the mutual information within two correlation times.

        Without one, it is where the curve is flattest; and 1 if the samples are unrelated already.
        """
        if self.correlation_time == 1:
            return 1
        lags, information = self.information
        candidates = [k for k in range(1, len(lags) - 1) if lags[k] <= 2 * self.correlation_time]
        for k in candidates:
            # A ripple is no minimum: the curve must stay higher for a quarter as long again.
            if information[k] <= information[k : k + k // 4 + 2].min():
                return int(lags[k])
        return int(lags[min(candidates, key=lambda k: information[k - 1] - information[k + 1])])

    def false_neighbours(self, delay: int, theiler: int) -> Array:
        """The share of false nearest neighbours in dimensions 1, 2, …"""
        dimensions = max(min(_MOST_DIMENSIONS, len(self.series) // (2 * delay)), 1)
        states = len(self.series) - dimensions * delay
        if states <= 2 * theiler:
            raise InputError(
                f"{len(self.series)} samples are too few for delay={delay} and theiler={theiler}; "
                "shorten them"
            )
        # No two values are known to be closer than the step to which the data was rounded.
        resolution = np.diff(np.unique(self.series[~self._is_missing])).min(initial=1.0)
        series = np.where(self._is_missing, np.inf, self.series)
        queries = np.unique(np.linspace(0, states - 1, _MOST_QUERIES).astype(int))
        false, tested = np.zeros((2, dimensions))
        for some in np.array_split(queries, len(queries) * states // _PAIRS_AT_ONCE + 1):
            _count_false(series, delay, max(theiler, 1), some, resolution, false, tested)
        return np.where(tested > _FEWEST_TESTED * len(queries), false / tested.clip(1), 1)

    def embedding(self, delay: int, theiler: int) -> int:
        """The first dimension whose false neighbours are as few as they get, within 2 points.

        It is 1 for noise that forgets within a sample. There they only fade as the space empties,
        and states that share their samples would draw lines by themselves.
        """
        shares = self.false_neighbours(delay, theiler)
        dimension = int(np.argmax(shares <= shares.min() + _FEW_FALSE)) + 1
        if dimension == 1 or shares.min() <= _FEW_FALSE / 2 or self.correlation_time > 1:
            return dimension
        if shares.min() > _MANY_FALSE:
            return 1
        # Long tails and linear memory lower them too, but as much in a surrogate.
        (surrogate,) = draw(self.series, SurrogateOptions(count=1))
        chance = Estimator(surrogate).false_neighbours(delay, theiler)
        return dimension if shares.min() < chance.min() / _BELOW_CHANCE else 1


def choose_embedding(series: Data) -> xr.Dataset:
    """The `embedding`, `delay` and `theiler` that `rqa` would choose, with the curves behind them.

    Delays and lags count samples.
    """
    data = time_first(series)
    if data.size != len(data):
        raise InputError(f"choose_embedding takes one series, not an array of shape {data.shape}")
    refuse_if_long(len(data))
    data = complete(data)
    estimator = Estimator(data.values.astype(float).ravel())
    delay, theiler = estimator.delay, estimator.theiler
    lags, information = estimator.information
    shares = estimator.false_neighbours(delay, theiler)
    variables = {
        "embedding": described((), estimator.embedding(delay, theiler), "embedding dimension"),
        "delay": described((), delay, "embedding delay, in samples"),
        "theiler": described((), theiler, "Theiler window, in samples"),
        "autocorrelation": described("lag", estimator.autocorrelation[lags], "autocorrelation"),
        "mutual_information": described("lag", information, "mutual information, in nats"),
        "false_neighbours": described("dimension", shares, "share of false nearest neighbours"),
    }
    coords = {
        "lag": described("lag", lags, "lag, in samples"),
        "dimension": described("dimension", np.arange(len(shares)) + 1, "embedding dimension"),
    }
    return xr.Dataset(variables, coords, provenance("choose_embedding", {}))


def _information(series: Array, lags: Array) -> Array:
    count = len(series)
    bins = int(np.clip(math.sqrt(count / 5), 4, 32))
    low, high = np.quantile(series, [0.002, 0.998])  # outliers must not stretch the bins
    places = np.clip((series - low) / (high - low or 1), 0, 1) * (bins - 1)
    cells = np.minimum(places.astype(np.intp), bins - 2)
    joint = np.zeros((len(lags), bins, bins))
    _count_pairs(cells, places - cells, lags, count // _MOST_PAIRS + 1, joint)
    joint /= joint.sum(axis=(1, 2), keepdims=True)
    now, later, both = joint.sum(axis=2), joint.sum(axis=1), joint.reshape(len(lags), -1)
    return _entropies(now) + _entropies(later) - _entropies(both)


def _entropies(shares: Array) -> Array:
    return -np.sum(shares * np.log(shares + np.finfo(float).tiny), axis=1)


@numba.njit(cache=True, nogil=True)
def _count_pairs(cells: Array, parts: Array, lags: Array, stride: int, joint: Array) -> None:
    """Each value is shared between the two bins beside it, which keeps the curve smooth."""
    for k, lag in enumerate(lags):
        for t in range(0, len(cells) - lag, stride):
            a, b, p, q = cells[t], cells[t + lag], parts[t], parts[t + lag]
            joint[k, a, b] += (1 - p) * (1 - q)
            joint[k, a, b + 1] += (1 - p) * q
            joint[k, a + 1, b] += p * (1 - q)
            joint[k, a + 1, b + 1] += p * q


@numba.njit(cache=True, nogil=True)
def _count_false(
    series: Array,
    delay: int,
    theiler: int,
    queries: Array,
    resolution: float,
    false: Array,
    tested: Array,
) -> None:
    """A missing value is infinite, so that no state with one is near."""
    dimensions = len(false)
    states = len(series) - dimensions * delay
    squares = np.empty(states)
    # Non-negative floats sort as their bits do, and a minimum of integers vectorises.
    bits = squares.view(np.int64)
    for i in queries:
        for j in range(states):
            squares[j] = np.inf if abs(j - i) < theiler else 0.0
        for k in range(dimensions):
            shifted, value = series[k * delay :], series[i + k * delay]
            if math.isinf(value):
                break
            least = np.iinfo(np.int64).max
            for j in range(states):
                squares[j] += (shifted[j] - value) * (shifted[j] - value)
            for j in range(states):
                least = min(least, bits[j])
            nearest = states
            for j in range(states):
                nearest = min(nearest, j if bits[j] == least else states)
            gap = (series[nearest + (k + 1) * delay] - series[i + (k + 1) * delay]) ** 2
            distance = max(squares[nearest], resolution**2 / 4)
            if math.isfinite(gap + distance):
                tested[k] += 1
                false[k] += gap > _STRETCH**2 * distance or gap + squares[nearest] > _LONELY**2
