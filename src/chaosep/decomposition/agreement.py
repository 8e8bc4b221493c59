"""Do the parts of a record, each on its own, give the same basis?"""

import itertools
import math
from collections.abc import Iterable

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.gaussianity import non_gaussian
from chaosep.decomposition.options import SolverOptions
from chaosep.decomposition.solving import random_rotation, rewhitened, solve, sources_of
from chaosep.labelled import described
from chaosep.provenance import provenance

_SOLVER = SolverOptions(tol=1e-3, steps=20)  # each part starts from the whole record's basis
_FEWEST_VECTORS = 12  # in all parts together; so few components need more than two parts
_CHANCE_VECTORS, _FEWEST_DRAWS = 1200, 3
_MOST_LISTED = 12


def agreement(result: xr.Dataset) -> xr.Dataset:
    """How well the parts of the record agree on each component of an ICA.

    The ICA is repeated on each half, or on more parts if there are few components. `agreement` is
    the correlation between what they find for a component, and `agreed` says where that reaches the
    `level`. A few Gaussian components must do better. The basis is `reproduced` if most are agreed.
    The attribute `summary` says so in words.
    """
    sources = sources_of(result, "agreement")
    size = sources.shape[1]
    count = max(2, math.ceil(_FEWEST_VECTORS / size))
    if size == 1:
        found, level = np.ones(1), 1.0  # there is no other basis
    else:
        white, _ = rewhitened(sources / sources.std(axis=0))
        parts = np.array_split(white, count)
        is_enough = len(parts[-1]) > size
        found = _agreeing(map(_filters, parts)) if is_enough else np.zeros(size)
        level = _level(size, count, sources.dtype)

    agreed, median = found >= level, float(np.median(found))
    if size > 1 and 1 < np.count_nonzero(is_gaussian := ~non_gaussian(sources)) <= _FEWEST_VECTORS:
        # A few Gaussian directions have little room to differ in, so they must agree more closely.
        among_them = _level(int(is_gaussian.sum()), count, sources.dtype)
        agreed &= ~is_gaussian | (found >= (1 + among_them) / 2)
    is_reproduced = agreed.mean() > 0.5
    variables = {
        "agreement": described("component", found, "correlation between the parts' sources"),
        "agreed": described("component", agreed, "the parts agree on the component"),
        "level": described((), level, "agreement that counts"),
        "reproduced": described((), is_reproduced, "the parts agree on the basis"),
    }
    parts_words = "The two halves" if count == 2 else f"The {count} parts"
    numbers = f"median correlation {median:.2f}, where {level:.2f} counts"
    numbers += ", but Gaussian data gives as much" * bool(median >= level and not is_reproduced)
    if is_reproduced:
        summary = f"{parts_words} of the record agree on the basis ({numbers})."
        summary += _listed(" They differ on", ~agreed)
    else:
        summary = f"{parts_words} of the record do not agree on the basis ({numbers})."
        summary += _listed(" They agree only on", agreed)
        summary += " A longer record or fewer components may help."
    attrs = provenance("agreement", {"parts": count}) | {"summary": summary}
    return xr.Dataset(variables, {"component": result["component"].variable}, attrs)


def _filters(part: Array) -> Array:
    """The part's own unmixing of the whole record's white sources, as rows of length 1."""
    white, whitening = rewhitened(part)
    unmixing = solve(white, np.eye(part.shape[1]), _SOLVER)[0].unmixing @ whitening
    return unmixing / np.linalg.norm(unmixing, axis=1, keepdims=True)


def _agreeing(filters: Iterable[Array]) -> Array:
    """For each component, the mean correlation between the parts' matches for it."""
    first, *others = filters
    bases = [first[_matches(np.eye(len(first)), first)]]
    bases += [each[_matches(bases[0], each)] for each in others]
    pairs = itertools.combinations(bases, 2)
    return np.mean([np.abs(np.sum(one * other.conj(), axis=1)) for one, other in pairs], axis=0)


def _matches(rows: Array, others: Array) -> Array:
    """For each row another, none twice. Those that have a close match choose first."""
    overlaps, chosen = np.abs(rows @ others.conj().T), np.empty(len(rows), int)
    for row in np.argsort(-overlaps.max(axis=1)):
        chosen[row] = overlaps[row].argmax()
        overlaps[:, chosen[row]] = -1
    return chosen


def _level(size: int, parts: int, dtype: np.dtype) -> float:
    """Halfway from what random bases give to 1, and above all but one in fifty of them."""
    generator = np.random.default_rng(0)
    chance = [
        np.median(_agreeing(random_rotation(size, dtype, generator) for _ in range(parts)))
        for _ in range(max(_CHANCE_VECTORS // (size * parts), _FEWEST_DRAWS))
    ]
    return max((1 + np.mean(chance)) / 2, np.quantile(chance, 0.98))


def _listed(words: str, which: Array) -> str:
    numbers = np.flatnonzero(which).tolist()
    if len(numbers) > _MOST_LISTED:
        return f"{words} {len(numbers)} of the {len(which)} components."
    return f"{words} components {numbers}." if numbers else ""
