"""The largest Lyapunov exponent, from the growth of a vector under the local rules.

The mean distance of neighbours grows too slowly, since the quickest pairs saturate first, and it
grows for noise too. A vector that is handed from one bundle's rule to the next never saturates.
"""

import numpy as np

from chaosep.arrays import Array
from chaosep.diagnosis.bundles import local_rules
from chaosep.diagnosis.forecasts import Model
from chaosep.diagnosis.ranges import Ranged

_GROWTH = 0.6  # e-folds that one rule should span
# A forecast needs many neighbours to quieten each rule, but here the rules' errors average out.
_SHARE_OF_NEIGHBOURS, _FEWEST_NEIGHBOURS = 0.6, 8
_RIVALS, _NEARLY_AS_GOOD = 2, 0.3  # other views, and by how much their log errors may be larger
_LEAST_DOUBT = 0.08  # of the exponent
_FLATTENING, _MOST_FLATTENING = 4, 0.3  # of the exponent: for each unit of noise, and in all
_MOST_RULES, _MOST_STRIDES = 1500, 4
_ALIGNING = 2  # rules, until a new vector points the right way
_BLOCKS = 10


def largest_exponent(models: list[Model]) -> tuple[Ranged, float]:
    """Per sample of the record, by the first of these ranked models; and its `_agreement`.

    The range holds two standard errors, and what the rivals find. Noise flattens the rules, so
    with noise it reaches further up.
    """
    best = models[0]
    pilot, _ = _Chain(best, 2 * _stride(best)).rate()
    span = _GROWTH / pilot if pilot > 0 else 0
    rate, error = _Chain(best, span).rate()
    if not rate > 0:
        return Ranged(rate, rate - 2 * error, rate + 2 * error), 0.0
    rivals = [each for each in models[1 : 1 + _RIVALS] if each.error < best.error + _NEARLY_AS_GOOD]
    found = np.array([rate, *(_Chain(each, span).rate()[0] for each in rivals)])
    doubt = np.hypot(2 * error, _LEAST_DOUBT * rate)
    flattening = rate * min(_FLATTENING * best.noise, _MOST_FLATTENING)
    low, high = np.nanmin(found) - doubt, max(np.nanmax(found), rate + flattening) + doubt
    return Ranged(rate, low, high), _agreement(best, span, rate)


def _agreement(model: Model, span: float, rate: float) -> float:
    """Whether two halves of each bundle carry their vectors alike through an e-fold of growth.

    It is near 1 for a clear rule and 0 for none. Where chance enters smoothly, as it does between
    random spikes, the errors of the fits can make a vector grow, but each half errs its own way.
    """
    chain = _Chain(model, span, max(model.neighbours, 2 * _FEWEST_NEIGHBOURS))
    one, other = (chain.vectors(slice(half, None, 2))[0] for half in (0, 1))
    cosines = (one * other).sum(axis=1)
    lag = chain.span // _stride(model) * max(round(1 / (rate * chain.span)), 1)
    lag = min(lag, len(cosines) // 3)
    return float(np.mean(cosines[lag:] * cosines[:-lag]))


def _stride(model: Model) -> int:
    return model.space.record.samples(0.8 if model.space.view.is_flow else 0.4)


class _Chain:
    """Bundles a stride apart. If each spans several strides, they form as many chains."""

    def __init__(self, model: Model, wanted_span: float, count: int | None = None) -> None:
        space, stride = model.space, _stride(model)
        self.span = stride * int(np.clip(round(wanted_span / stride), 1, _MOST_STRIDES))
        count = count or max(round(_SHARE_OF_NEIGHBOURS * model.neighbours), _FEWEST_NEIGHBOURS)
        times = space.record.usable(space.view.window, self.span)
        self._times = times = times[times % stride == 0][:_MOST_RULES]
        neighbours = space.neighbours(times, count, self.span)
        self._before = space.offsets(times, neighbours)
        self._after = space.offsets(times + self.span, space.followed(times, neighbours, self.span))

    def rate(self) -> tuple[float, float]:
        """With its standard error."""
        rates = np.log(self.vectors()[1]) / self.span
        if len(rates) < 2 * _BLOCKS:
            return np.nan, np.nan
        means = [block.mean() for block in np.array_split(rates, _BLOCKS)]
        return rates.mean(), np.std(means, ddof=1) / _BLOCKS**0.5

    def vectors(self, neighbours: slice = slice(None)) -> tuple[Array, Array]:
        """The unit vector that each rule hands on, and by how much the aligned ones grew."""
        slopes, _ = local_rules(self._before[:, neighbours], self._after[:, neighbours])
        waiting: dict[int, tuple[Array, int]] = {}
        fresh, vectors, growths = (np.ones(slopes.shape[1]), 0), [], []
        for time, slope in zip(self._times.tolist(), slopes, strict=True):
            vector, age = waiting.pop(time, fresh)
            vector = vector @ slope + 1e-12
            length = (vector @ vector) ** 0.5
            vectors.append(vector / length)
            waiting[time + self.span] = vectors[-1], age + 1
            if age >= _ALIGNING:
                growths.append(length)
        return np.array(vectors), np.array(growths)
