"""Twin surrogates: the same states in another order that the dynamics could have taken.

Twins are states with the same neighbours, so the recurrence plot cannot tell their futures apart.
A surrogate follows the record and may change over at each twin. It visits every state once, since
a stretch that came twice would draw a long line that the data cannot have.
"""

from collections.abc import Iterator

import numba
import numpy as np
import pandas as pd

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.recurrence.conventions import CONVENTIONS
from chaosep.recurrence.plot import Pairs
from chaosep.recurrence.thresholds import radii_for_rates
from chaosep.work import Work

_HIGHEST_RATE = 0.2
_ENOUGH_TWINS = 0.05  # of the states


class Twins:
    """`states` run round in a circle. Without a `radius`, one is chosen."""

    def __init__(self, states: Array, radius: float | None, work: Work) -> None:
        pairs = Pairs(states, None, "max")
        if radius is None:
            self.radius, self._families = _chosen(pairs, work)
        else:
            self.radius, self._families = radius, _families(pairs, radius, work)
        if not _share_of_twins(self._families):
            raise InputError(
                f"no state has a twin within radius={self.radius:.3g}, so every surrogate would "
                "be the series itself; give another radius, a lower embedding or more samples"
            )

    def walk(self, generator: np.random.Generator) -> Array:
        """The times of one surrogate."""
        # Each family's members, in a random order in which the walk goes on from them.
        shuffled = generator.permutation(len(self._families))
        exits = shuffled[np.argsort(self._families[shuffled], kind="stable")]
        starts = np.r_[0, np.bincount(self._families).cumsum()]
        return _tour(self._families, exits, starts, generator.integers(len(exits)), generator)


def _chosen(pairs: Pairs, work: Work) -> tuple[float, Array]:
    """The widest radius with enough twins, or else the one with the most, and its families.

    The more neighbours two states must share, the more alike they are.
    """
    tried = []
    for radius in _narrowing_radii(pairs, work):
        tried.append((radius, _families(pairs, radius, work)))
        if _share_of_twins(tried[-1][1]) >= _ENOUGH_TWINS:
            break
    return max(tried, key=lambda each: _share_of_twins(each[1]))


def _narrowing_radii(pairs: Pairs, work: Work) -> Iterator[float]:
    """Those of rates that halve, until a state has about one neighbour."""
    rate = _HIGHEST_RATE
    while rate * len(pairs.rows) >= 1:
        yield radii_for_rates(pairs, [rate], CONVENTIONS["julia"], 1, work, exact=True).item()
        rate /= 2


def _families(pairs: Pairs, radius: float, work: Work) -> Array:
    """A number for each state, which twins share."""

    def digests(span: tuple[int, int], work: Work) -> list[int]:
        work.done(0)
        return [hash(row.tobytes()) for row in pairs.strip(np.array([[radius]]), *span)[0]]

    rows, _ = pd.factorize(np.concatenate(list(work.map(digests, pairs.spans()))))
    # Successive states of a finely sampled flow are alike, but that is no return.
    lingers = np.diff(rows, prepend=-1) == 0
    return pd.factorize(np.where(lingers, -np.arange(len(rows)), rows))[0]


def _share_of_twins(families: Array) -> float:
    return float(np.mean(np.bincount(families)[families] > 1))


@numba.njit(cache=True, nogil=True)
def _tour(
    families: Array, exits: Array, starts: Array, first: int, generator: np.random.Generator
) -> Array:
    """A walk through all states, each such walk as likely as another.

    It is never stranded if the exits by which it leaves each family for the last time lead on to
    the first family. Those are drawn by Wilson's loop-erased random walks.
    """
    count = len(families)
    leads_home = np.zeros(len(starts) - 1, np.bool_)
    leads_home[families[first]] = True
    last_exit = starts[1:] - 1
    for origin in range(len(leads_home)):
        family = origin
        while not leads_home[family]:  # a later visit overwrites the exit, which erases the loop
            size = starts[family + 1] - starts[family]
            last_exit[family] = starts[family] + int(generator.random() * size)
            family = families[(exits[last_exit[family]] + 1) % count]
        family = origin
        while not leads_home[family]:
            leads_home[family] = True
            family = families[(exits[last_exit[family]] + 1) % count]
    for family, chosen in enumerate(last_exit):
        end = starts[family + 1] - 1
        exits[chosen], exits[end] = exits[end], exits[chosen]

    times, unused = np.empty(count, np.intp), starts.copy()
    family = families[first]
    for k in range(count):
        times[k] = (exits[unused[family]] + 1) % count
        unused[family] += 1
        family = families[times[k]]
    return times
