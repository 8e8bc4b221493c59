"""Power spectra along space or time."""

import numpy as np
import scipy
import xarray as xr

from chaosep.errors import InputError
from chaosep.labelled import Data, coords_along, described, spacing
from chaosep.parameters import takes
from chaosep.stats.inputs import real_signals
from chaosep.stats.options import SpectrumOptions


@takes(SpectrumOptions)
def spectrum(data: Data, options: SpectrumOptions) -> xr.DataArray:
    """The one-sided power spectral density about the mean, against `wavenumber`.

    The wavenumber counts cycles per unit of the coordinate, and `mode` cycles per record.
    """
    field = real_signals(data)
    dim = options.dim or field.dims[-1]
    if field.sizes.get(dim, 0) < 2:
        raise InputError(f"dim must be a dimension of two or more points, out of {field.dims}")
    field = field.transpose(..., dim)
    rate = 1 / spacing(field, dim)
    wavenumbers, power = scipy.signal.periodogram(field.values, rate, options.window)
    others = field.dims[:-1]
    coords = coords_along(field, others) | {
        "wavenumber": described("wavenumber", wavenumbers[1:], "wavenumber"),
        "mode": described("wavenumber", np.arange(1, len(wavenumbers)), "cycles per record"),
    }
    result = xr.DataArray(power[..., 1:], coords, [*others, "wavenumber"])
    result = result.mean(others) if options.average else result
    return result.assign_attrs(long_name="power spectral density")
