"""Power spectra along space or time."""

import numpy as np
import scipy
import xarray as xr

from chaosep.errors import InputError
from chaosep.intake.evenness import in_even_time
from chaosep.labelled import Data, coords_along, described, spacing
from chaosep.parameters import takes
from chaosep.stats.inputs import real_signals
from chaosep.stats.options import SpectrumOptions

_BLOCK_VALUES = 2**17  # which stay in the cache


@takes(SpectrumOptions)
def spectrum(data: Data, options: SpectrumOptions) -> xr.DataArray:
    """The one-sided power spectral density about the mean, against `wavenumber`.

    The wavenumber counts cycles per unit of the coordinate, and `mode` cycles per record.
    """
    field = real_signals(data, even=False)
    dim = options.dim or field.dims[-1]
    if field.sizes.get(dim, 0) < 2:
        raise InputError(f"dim must be a dimension of two or more points, out of {field.dims}")
    in_even_time(field.transpose(dim, ...))
    field = field.transpose(..., dim)
    rate = 1 / spacing(field, dim)
    rows = field.values.reshape(-1, field.shape[-1])
    parts = []
    for block in np.array_split(rows, min(rows.size // _BLOCK_VALUES + 1, len(rows))):
        wavenumbers, power = scipy.signal.periodogram(block, rate, options.window)
        parts.append(power[:, 1:].sum(axis=0, dtype=float) if options.average else power[:, 1:])
    others = () if options.average else field.dims[:-1]
    power = np.sum(parts, axis=0) / len(rows) if options.average else np.concatenate(parts)
    coords = coords_along(field, others) | {
        "wavenumber": described("wavenumber", wavenumbers[1:], "wavenumber"),
        "mode": described("wavenumber", np.arange(1, len(wavenumbers)), "cycles per record"),
    }
    values = power.reshape(*field.shape[: len(others)], -1)
    attrs = {"long_name": "power spectral density"}
    return xr.DataArray(values, coords, [*others, "wavenumber"], attrs=attrs)
