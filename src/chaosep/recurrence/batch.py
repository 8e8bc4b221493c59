"""The user's series or trajectories as plain numbers."""

import math
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.options import Gaps
from chaosep.intake.series import complete, labelled, refuse_if_turned, time_first
from chaosep.labelled import Data

MOST_SAMPLES = 5_000_000
_MOST_TURNED_ROWS = 32
_BRIDGE = 2  # missing samples that the estimates keep on each side of a gap


def refuse_if_long(samples: int) -> None:
    if samples > MOST_SAMPLES:
        raise InputError(
            f"{samples:,} samples exceed the limit of {MOST_SAMPLES:,}; "
            "thin the series or analyse it in parts"
        )


def as_fields(given: list[Data], state_dim: str | None) -> tuple[list[xr.DataArray], bool]:
    """Each with time first, and whether they hold categories. Those get one set of numbers."""
    fields = [_as_field(each, state_dim or "variable") for each in given]
    if not all(field.dtype.kind in "OUST" for field in fields):
        return fields, False
    codes, _ = pd.factorize(np.concatenate([each.values.ravel() for each in fields]).astype(object))
    parts = np.split(
        np.where(codes < 0, np.nan, codes), np.cumsum([f.size for f in fields[:-1]], dtype=int)
    )
    coded = zip(fields, parts, strict=True)
    return [f.copy(data=part.reshape(f.shape)).where(f != "") for f, part in coded], True


def _as_field(data: Data, state_dim: str) -> xr.DataArray:
    """The columns of a plain array form a state. A single column is a series."""
    refuse_if_turned(data, _MOST_TURNED_ROWS)
    if isinstance(data, pd.DataFrame) and data.shape[1] == 1 and data.dtypes.iloc[0].kind == "O":
        data = data.iloc[:, 0]  # categories; in a wider table, text only labels the rows
    field = labelled(data)
    if field.ndim != 2 or isinstance(data, xr.DataArray | xr.Dataset):
        return field
    if field.shape[1] == 1:
        return field[:, 0]
    return field if isinstance(data, pd.DataFrame) else field.rename({field.dims[1]: state_dim})


class Batch:
    """`values` is (member, time, variable). `whole` (member, time) says where none is missing."""

    def __init__(self, field: xr.DataArray, state_dim: str | None, gaps: Gaps) -> None:
        refuse_if_long(len(field))
        self.data = complete(time_first(field), gaps)
        time, *others = self.data.dims
        if state_dim is not None and state_dim not in others:
            raise InputError(f"state_dim='{state_dim}' is not among the dimensions {others}")
        state: Sequence[Hashable] = [dim for dim in others if dim == (state_dim or "variable")]

        self.is_trajectory = bool(state)
        self.dims: list[Hashable] = [dim for dim in others if dim not in state]
        self.shape = tuple(self.data.sizes[dim] for dim in self.dims)
        axes = [self.data.dims.index(dim) for dim in (*self.dims, time, *state)]
        values = np.ascontiguousarray(self.data.values.transpose(axes), float)
        self.values = values.reshape(math.prod(self.shape), len(self.data), -1)
        self.whole: Array | None = None
        if gaps == "skip" and not (whole := np.isfinite(self.values).all(axis=2)).all():
            if not whole.any(axis=1).all():
                raise InputError("a series has only missing values; leave it out")
            self.whole = whole
            # Any finite value will do in a gap, since the states that touch it are left out.
            stand_in = self.values[np.arange(len(whole)), whole.argmax(axis=1)]
            self.values = np.where(whole[..., None], self.values, stand_in[:, None])

    def standardise(self) -> None:
        """Give each variable of each member zero mean and unit variance."""
        known = True if self.whole is None else self.whole[..., None]
        centred = self.values - self.values.mean(axis=1, keepdims=True, where=known)
        centred /= _or_one(np.abs(centred).max(axis=1, keepdims=True))
        self.values = centred / _or_one(centred.std(axis=1, keepdims=True, where=known))

    def deviations(self, member: int, stretch: slice = slice(None)) -> Array:
        """The values (time, variable) less their means, with NaN in the gaps."""
        member = member if self.shape else 0  # one series may be paired with a whole batch
        values = self.values[member, stretch]
        if self.whole is not None:
            values = np.where(self.whole[member, stretch, None], values, np.nan)
        return values - np.nanmean(values, axis=0)

    def for_estimates(self, member: int, stretch: slice = slice(None)) -> Array:
        """The first variable with NaN in its gaps, of which long ones are cut short."""
        series = self.values[member, stretch, 0]
        if self.whole is None:
            return series
        whole = self.whole[member, stretch]
        is_near = np.convolve(whole, np.ones(2 * _BRIDGE + 1))[_BRIDGE:-_BRIDGE] > 0
        return np.where(whole, series, np.nan)[is_near]


def _or_one(sizes: Array) -> Array:
    return np.where(sizes > 0, sizes, 1)
