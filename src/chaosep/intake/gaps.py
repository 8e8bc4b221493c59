"""What to advise about a gap."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.steps import uneven_steps
from chaosep.labelled import is_time_like

SKIP_OR = "give gaps as skip, or "


@contextmanager
def skipping_offered(is_offered: bool) -> Iterator[None]:
    """Keep the advice to skip gaps out of the errors of a method that cannot."""
    try:
        yield
    except InputError as error:
        if is_offered or SKIP_OR not in str(error):
            raise
        raise InputError(str(error).replace(SKIP_OR, "")) from None


def missing_values(data: xr.DataArray) -> Array:
    """As (sample, cell), without the cells that never have a value."""
    missing = ~np.isfinite(data.values).reshape(len(data), -1)
    return missing & (~missing.all(axis=0) | missing.all())


def remedy(data: xr.DataArray, missing: Array, first: int = 0) -> str:
    """Names the longest stretch with no missing value or jump. Samples count from `first`."""
    time = data[data.dims[0]].values
    if data.dims[0] not in data.coords or not is_time_like(time):
        time = first + np.arange(len(data))
    is_whole = ~np.asarray(missing.reshape(len(data), -1).any(axis=1))
    if is_whole.sum() < 2:
        return f"{SKIP_OR}leave out what has no values"
    is_cut = uneven_steps(time) | ~is_whole[1:] | ~is_whole[:-1]
    stretches = np.r_[0, np.cumsum(is_cut)]
    longest = time[stretches == np.bincount(stretches, is_whole).argmax()]
    return (
        f"{SKIP_OR}keep the longest whole stretch, of {len(longest):,} samples: "
        f"start {_as_option(longest.min())}, stop {_as_option(longest.max())}"
    )


def _as_option(moment: object) -> str:
    if isinstance(moment, np.timedelta64):
        return str(moment / np.timedelta64(1, "s"))
    return str(moment).replace(" ", "T")
