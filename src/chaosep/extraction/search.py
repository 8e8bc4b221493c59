"""The paper's method: turn the mixtures until the output's score is best."""

import itertools
from collections.abc import Sequence

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.samples import Samples
from chaosep.decomposition.whitening import whitening
from chaosep.errors import InputError
from chaosep.extraction.options import ExtractOptions, Score, ScoreOptions
from chaosep.extraction.scores import SCORES, scores
from chaosep.extraction.starts import starting_directions
from chaosep.intake.series import complete, time_first
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.recurrence.plot import SECONDS_PER_PAIR
from chaosep.stats.ties import untied
from chaosep.work import Work, working

MOST_SAMPLES = 200_000
_MOST_ROUNDS = 6


def search_frame(samples: Samples, options: ScoreOptions) -> Array:
    """The matrix (direction, cell) from the centred mixtures to those that are searched."""
    count, channels = samples.centred.shape
    needed = max((options.embedding - 1) * options.delay + 2, 20)
    if not needed <= count <= MOST_SAMPLES:
        raise InputError(
            f"the search needs from {needed} to {MOST_SAMPLES:,} samples, not {count:,}"
        )
    white = whitening(samples)
    if len(white.basis) < 2:
        raise InputError("the search needs two channels that differ by more than a factor")
    if options.whiten:
        return (white.symmetric() if white.is_square else white).unmixing
    return np.eye(channels) if white.is_square else np.linalg.qr(white.basis.T)[0].T


def angles_of(options: ScoreOptions) -> Array:
    return np.arange(options.angles) * np.pi / options.angles


def curves(first: Array, second: Array, names: Sequence[Score], options: ScoreOptions) -> Array:
    """The scores (name, angle) of cos φ·first + sin φ·second."""
    angles = angles_of(options)
    # The mutual information repeats after a quarter turn.
    distinct = len(angles) if len(angles) % 2 else len(angles) // 2

    def at(index: int, work: Work) -> list[float]:
        cos, sin = np.cos(angles[index]), np.sin(angles[index])
        wanted = [name for name in names if index < distinct or name != "mutual_information"]
        found = scores(
            cos * first + sin * second, cos * second - sin * first, wanted, options, work
        )
        return [found[wanted.index(name)] if name in wanted else np.nan for name in names]

    total = len(angles) * len(first) ** 2
    with working("Scoring angles", total, total * SECONDS_PER_PAIR / 2) as work:
        values = np.transpose(list(work.map(at, range(len(angles)))))
    return np.where(np.isnan(values), np.roll(values, distinct, axis=1), values)


def best_index(curve: Array, name: Score) -> int | None:
    """Where a curve is best: the middle of its widest tied stretch. A flat curve has no best."""
    tied = curve == (curve.min() if name == "mutual_information" else curve.max())
    if tied.all():
        return None
    start = int(tied.argmin())
    edges = np.flatnonzero(np.diff(np.roll(tied, -start), append=False)) + 1
    first, end = max(edges.reshape(-1, 2), key=lambda run: run[1] - run[0])
    return int(start + (first + end - 1) // 2) % len(curve)


@takes(ScoreOptions)
def score_angles(mixtures: Data, options: ScoreOptions) -> xr.Dataset:
    """Every score of y = cos φ·x₁ + sin φ·x₂ against the `angle` φ, for two channels.

    `best_angle(score)` is NaN where a score is the same at every angle.
    """
    samples = Samples(complete(time_first(mixtures)))
    if samples.centred.shape[1] != 2:
        raise InputError(f"angles need two channels, not {samples.centred.shape[1]}; use extract")
    frame = search_frame(samples, options)
    angles = angles_of(options)
    plain = [name for name in SCORES if name != "mutual_information"]
    first, second = frame @ samples.centred.T
    found: dict[Score, Array] = dict(zip(plain, curves(first, second, plain, options), strict=True))
    first, second = frame @ untied(samples.centred).T
    found["mutual_information"] = curves(first, second, ["mutual_information"], options)[0]
    indices = [best_index(curve, name) for name, curve in found.items()]
    best = [np.nan if index is None else angles[index] for index in indices]
    variables = {str(name): described("angle", found[name], SCORES[name]) for name in found}
    coords = {
        "angle": described("angle", angles, "angle φ, in radians"),
        "score": described("score", list(SCORES), "score"),
    }
    variables["best_angle"] = described("score", best, "best angle, in radians")
    variables["frame"] = described(
        ("axis", "channel"), frame, "x₁ and x₂ from the centred mixtures"
    )
    return xr.Dataset(variables, coords, provenance("score_angles", options.model_dump()))


def search(frame: Array, centred: Array, options: ExtractOptions) -> tuple[Array, float]:
    """The rows that unmix the best-scoring outputs, and the threshold that was used."""
    usual = ScoreOptions().threshold
    if options.score == "mutual_information":
        centred = untied(centred)
    for threshold in [options.threshold] if options.threshold else [usual * 2**k for k in range(4)]:
        turned = _turned(frame, centred, options.model_copy(update={"threshold": threshold}))
        if turned is not None:
            return turned, threshold
    raise InputError(
        f"the score '{options.score}' is flat, the same at every angle, so it has no maximum; "
        "choose another score, threshold or band"
    )


def _turned(frame: Array, centred: Array, options: ExtractOptions) -> Array | None:
    """Turn the frame in planes until its first rows score best; None if the score is flat."""
    frame, angles = frame.copy(), angles_of(options)
    for kept in range(min(int(options.components), len(frame) - 1)):
        others = range(kept + 1, len(frame))
        if len(others) > 1:
            frame[kept:] = _from_best_start(frame[kept:], centred, options)
        flat, settled = True, 0
        for other in itertools.islice(itertools.cycle(others), _MOST_ROUNDS * len(others)):
            plane = frame[[kept, other]]
            first, second = plane @ centred.T
            index = best_index(curves(first, second, [options.score], options)[0], options.score)
            flat &= index is None
            cos, sin = np.cos(angles[index or 0]), np.sin(angles[index or 0])
            frame[[kept, other]] = np.array([[cos, sin], [-sin, cos]]) @ plane
            settled = 1 if index else settled + 1
            if settled == len(others):
                break
        if flat and kept == 0:
            return None
    return frame[: int(options.components)]


def _from_best_start(frame: Array, centred: Array, options: ExtractOptions) -> Array:
    """Turn the frame to the best of the classical solutions: a narrow peak lies in few planes."""
    mixtures = centred @ frame.T
    turns = [
        np.linalg.qr(start[:, None], "complete")[0].T for start in starting_directions(mixtures)
    ]
    outputs = (turn[:2] @ mixtures.T for turn in turns)
    found = [
        scores(first, second, [options.score], options, Work())[0] for first, second in outputs
    ]
    best = np.argmin if options.score == "mutual_information" else np.argmax
    return turns[best(found)] @ frame
