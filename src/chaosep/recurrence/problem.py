"""From the user's series and options to recurrence plots."""

import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.steps import numbers_rows
from chaosep.labelled import Data, as_numbers, is_time_like
from chaosep.recurrence.batch import Batch, as_fields
from chaosep.recurrence.conventions import CONVENTIONS, cells_outside
from chaosep.recurrence.embedding import embed
from chaosep.recurrence.estimators import FEWEST_SAMPLES, Estimator
from chaosep.recurrence.gaps import Gaps
from chaosep.recurrence.options import CRITERIA, USUAL_CONVENTION, PlotOptions
from chaosep.recurrence.plot import Pairs, Plot
from chaosep.recurrence.thresholds import radii_for_neighbours, radii_for_rates
from chaosep.scaling import safe_scale
from chaosep.work import Work

_MOST_FOR_EXACT_WINDOWS = 200_000  # beyond it, the whole plot would cost far more than its windows
CASE_OPTIONS = ("embedding", "delay", "theiler", "norm")


@dataclass(frozen=True)
class Case:
    """One member of the batch with one value of each option that shapes its states."""

    member: int
    embedding: int
    delay: int
    theiler: int
    norm: str

    def parameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CASE_OPTIONS}

    @property
    def lost(self) -> int:
        """The samples by which the embedding shortens the series."""
        return (self.embedding - 1) * self.delay


def require_same_times(first: xr.DataArray, second: xr.DataArray) -> None:
    """To half a step, as far as both go, and only if both have times."""
    if any(each.dims[0] not in each.coords for each in (first, second)):
        return
    count = min(len(first), len(second))
    one, other = (each[each.dims[0]].values[:count] for each in (first, second))
    if count < 2 or not (is_time_like(one) and is_time_like(other)):
        return
    kinds = {getattr(each[0], "calendar", each.dtype.kind) for each in (one, other)}
    if len(kinds) > 1 and any(map(numbers_rows, (one, other))):
        return
    k = 0
    if len(kinds) == 1 or kinds <= set("iuf"):
        a, b = as_numbers(np.concatenate([one, other])).reshape(2, -1)
        is_apart = np.abs(a - b) > 0.5 * np.ptp(a) / (count - 1)
        if not is_apart.any():
            return
        k = int(is_apart.argmax())
    raise InputError(
        f"the two series are paired sample by sample, but at index {k} their times are {one[k]} "
        f"and {other[k]}; keep the times that they share, by start and stop when they are read or "
        "with xarray.align(a, b), or to pair them by position, pass the values of one"
    )


class Problem:
    """The series, with the one that they are crossed or joined with, if any."""

    def __init__(self, data: Data, options: PlotOptions) -> None:
        self.is_cross, self.is_joint = options.cross is not None, options.joint is not None
        others = [each for each in (options.cross, options.joint) if each is not None]
        fields, self.has_categories = as_fields([data, *others], options.state_dim)
        if self.has_categories:
            if any(getattr(options, name) for name in CRITERIA):
                raise InputError("categories recur only when they are equal; give no threshold")
            options = options.model_copy(update={"threshold": 0.0})
        self.options: Any = options
        self.convention = CONVENTIONS[options.convention]
        batches = [Batch(field, options.state_dim, options.gaps) for field in fields]
        self.first, self.second = batches[0], batches[-1]
        self.has_gaps = any(batch.whole is not None for batch in batches)
        if self.has_gaps and getattr(options, "border", "keep") != "keep":
            raise InputError("gaps cut lines as the border does; with gaps, give border='keep'")
        if others:
            self._check_second()
        self.is_standardised = options.standardise
        if options.standardise is None:  # a threshold is in the data's own units
            self.is_standardised = self.is_cross and options.threshold is None
        if self.is_standardised:
            for batch in batches:
                batch.standardise()

    def _check_second(self) -> None:
        first, second = self.first, self.second
        if second.shape and (second.dims, second.shape) != (first.dims, first.shape):
            raise InputError(f"the second series must be one series, or a batch of {first.shape}")
        if self.is_cross and first.values.shape[2] != second.values.shape[2]:
            raise InputError("cross needs states with as many variables as the first series has")
        if self.is_joint and len(first.data) != len(second.data):
            raise InputError(f"joint needs {len(first.data)} samples, not {len(second.data)}")
        # A whole cross plot compares all pairs of times, but its windows pair them by position.
        if self.is_joint or getattr(self.options, "window", None):
            require_same_times(first.data, second.data)

    def case(
        self, member: int, embedding: int | None, delay: int | None, theiler: int | None, norm: str
    ) -> Case:
        """Fill in what the user left open."""
        if self.is_cross and theiler is None:
            theiler = 0
        if self.first.is_trajectory and embedding is None and theiler is None:
            theiler = self._trajectory_window(member)
        if self.first.is_trajectory or self.options.threshold == 0:
            embedding = embedding or 1
        if embedding is None or (delay is None and embedding > 1):
            estimator = Estimator(self.first.for_estimates(member))
            delay = delay or estimator.delay
            if embedding is None:
                theiler = estimator.theiler if theiler is None else theiler
                window = estimator.theiler if self.is_cross else theiler
                embedding = estimator.embedding(delay, window)
        theiler = self.convention.theiler if theiler is None else theiler
        return Case(member, embedding, delay or 1, theiler, norm)

    def _trajectory_window(self, member: int) -> int | None:
        """Estimated, unless a threshold or a convention shows that the plot is the user's own."""
        series = self.first.for_estimates(member)
        is_given = self.options.threshold is not None or self.options.convention != USUAL_CONVENTION
        return None if is_given or len(series) < FEWEST_SAMPLES else Estimator(series).theiler

    def choices(self) -> list[tuple[Any, ...]]:
        """The arguments of `case`, for each member of the batch and each listed value."""
        members = range(len(self.first.values))
        return list(itertools.product(members, *map(self.options.listed, CASE_OPTIONS)))

    def only_case(self) -> Case:
        """The case, for functions that take neither a batch nor lists."""
        for name, value in self.options.model_dump().items():
            if isinstance(value, list):
                raise InputError(f"this function needs one value of {name}, not a list")
        if len(self.first.values) > 1:
            raise InputError(
                f"this function takes one series; select along {self.first.dims}, "
                "or name the dimension of a trajectory's variables as state_dim"
            )
        return self.case(0, *(getattr(self.options, name) for name in CASE_OPTIONS))

    def radii(self, case: Case, work: Work) -> list[Array]:
        """The radii that windows share: the whole plot's, followed by those of the joint plot."""
        exact = max(len(self.first.data), len(self.second.data)) <= _MOST_FOR_EXACT_WINDOWS
        return self._radii(self.pairs(case), case, work, slice(None), exact)

    def plot(
        self, case: Case, work: Work, stretch: slice = slice(None), radii: list[Array] | None = None
    ) -> Plot:
        """The plot of a stretch of samples, with its own radii unless these are given."""
        pairs = self.pairs(case, stretch)
        radii = radii or self._radii(pairs, case, work, stretch)
        return Plot(pairs[0], radii[0], Plot(pairs[1], radii[1]) if self.is_joint else None)

    def pairs(self, case: Case, stretch: slice = slice(None)) -> list[Pairs]:
        first = self._states(self.first, case, stretch)
        second = None if self.second is self.first else self._states(self.second, case, stretch)
        gaps = self._gaps(case, stretch)
        pairs = [Pairs(first, second if self.is_cross else None, case.norm, gaps)]
        if cells_outside(pairs[0].shape, case.theiler) == 0:
            raise InputError(
                f"theiler={case.theiler} leaves no pair of the {len(first)} states; shorten it"
            )
        if gaps and stretch == slice(None) and gaps.cells_outside(max(case.theiler, 1)) == 0:
            raise InputError("the gaps leave no pair of whole states; lower embedding or delay")
        if second is not None and self.is_joint:
            pairs.append(Pairs(second, None, case.norm, gaps))
        return pairs

    def _gaps(self, case: Case, stretch: slice) -> Gaps | None:
        if not self.has_gaps:
            return None

        def whole_states(batch: Batch) -> Array:
            member = case.member if batch.shape else 0
            whole = np.ones(len(batch.data), bool) if batch.whole is None else batch.whole[member]
            return np.all(embed(whole[stretch, None], case.embedding, case.delay), axis=1)

        rows, columns = whole_states(self.first), whole_states(self.second)
        return Gaps(rows, columns) if self.is_cross else Gaps(rows & columns, rows & columns)

    def thresholds(self, radii: Array) -> list[float]:
        """The ε of each level, as a direct call would need it; a mean for neighbours."""
        if self.options.criterion == "threshold":
            return self.options.listed("threshold")
        return [
            self.convention.threshold(radius) for radius in radii.mean(axis=1, where=radii >= 0)
        ]

    def _states(self, batch: Batch, case: Case, stretch: slice) -> Array:
        series = batch.values[case.member if batch.shape else 0, stretch]
        if len(series) < case.lost + 2:
            raise InputError(
                f"{len(series)} samples are too short for embedding={case.embedding} and "
                f"delay={case.delay}, which need {case.lost + 2}; lower them or use more samples"
            )
        if self.convention.rounds_input:
            digits, exponents = np.frexp(series)  # single precision without its narrow range
            series = np.ldexp(digits.astype(np.float32).astype(float), exponents)
        return embed(series, case.embedding, case.delay)

    def _radii(
        self, pairs: list[Pairs], case: Case, work: Work, stretch: slice, exact: bool = True
    ) -> list[Array]:
        criterion, convention = self.options.criterion, self.convention
        values = self.options.listed(criterion)
        if criterion == "rate":
            return [
                radii_for_rates(each, values, convention, case.theiler, work, exact)
                for each in pairs
            ]
        if criterion == "neighbours":
            return [radii_for_neighbours(each, values, case.theiler, work) for each in pairs]
        units = [1.0] * len(pairs)
        if criterion == "threshold_std":
            units = [self.scale(which, case, stretch) for which in range(len(pairs))]
        return [np.array([[convention.radius(value * unit)] for value in values]) for unit in units]

    def sides(self, which: int) -> dict[int, Batch]:
        """The series of the first (0) or the joint plot (1), as rows (0) or as columns (1)."""
        both = dict(enumerate((self.first, self.second)))
        return both if self.is_cross else {which: both[which]}

    def scale(self, which: int, case: Case, stretch: slice) -> float:
        """The standard deviation of a plot's series; of several, the root of the mean variance."""
        parts = [batch.deviations(case.member, stretch) for batch in self.sides(which).values()]
        parts = [part[np.isfinite(part)] for part in parts]
        factor = safe_scale(np.concatenate(parts))
        return math.sqrt(np.mean([np.mean((factor * part) ** 2) for part in parts])) / factor
