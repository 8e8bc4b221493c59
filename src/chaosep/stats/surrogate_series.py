"""Surrogate series, labelled like the data."""

import numpy as np
import xarray as xr

from chaosep.errors import InputError
from chaosep.intake.series import time_first
from chaosep.labelled import Data
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.recurrence.walks import draw_any
from chaosep.stats.options import SeriesSurrogateOptions
from chaosep.stats.randomised import trimmed

MOST_VALUES = 10**9


@takes(SeriesSurrogateOptions)
def surrogates(data: Data, options: SeriesSurrogateOptions) -> xr.DataArray:
    """Surrogates along a last dimension `surrogate`. Several channels keep their correlations.

    With matched ends they are shorter than the data; their time coordinate says which part it is.
    Twin and pseudo-periodic ones report their `embedding`, `delay` and `radius` as attributes.
    """
    series = trimmed(time_first(data), options)
    if series.size * options.count > MOST_VALUES:
        raise InputError(
            f"the surrogates exceed the limit of {MOST_VALUES:.0e} values; lower count"
        )
    drawn, used = draw_any(series.values, options, options.embedding, options.delay)
    values = np.empty((options.count, *series.shape))
    for k, surrogate in enumerate(drawn):
        values[k] = surrogate
    attrs = {
        "long_name": "surrogate",
        **used,
        **provenance("surrogates", options.model_dump(), options.seed),
    }
    return xr.DataArray(
        np.moveaxis(values, 0, -1), series.coords, [*series.dims, "surrogate"], attrs=attrs
    )
