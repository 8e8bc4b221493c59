"""Power spectra along space or time."""

import numpy as np
import scipy
import xarray as xr

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.evenness import in_even_time
from chaosep.labelled import Data, coords_along, described, is_plane, spacing
from chaosep.parameters import takes
from chaosep.stats.inputs import real_signals
from chaosep.stats.options import SpectrumOptions

_BLOCK_VALUES = 2**17  # which stay in the cache


@takes(SpectrumOptions)
def spectrum(data: Data, options: SpectrumOptions) -> xr.DataArray:
    """The one-sided power spectral density about the mean, against `wavenumber`.

    The wavenumber counts cycles per unit of the coordinate, and `mode` cycles per record. For a
    plane, whose last dimensions are `y` and `x`, the power is summed over rings of wavenumbers.
    """
    field = real_signals(data, even=False)
    dim = options.dim or field.dims[-1]
    if field.sizes.get(dim, 0) < 2:
        raise InputError(f"dim must be a dimension of two or more points, out of {field.dims}")
    in_even_time(field.transpose(dim, ...))
    is_radial = options.dim is None and is_plane(field)
    space = field.dims[-2:] if is_radial else (dim,)
    field = field.transpose(..., *space)
    steps = [spacing(field, each) for each in space]
    rows = field.values.reshape(-1, *field.shape[-len(space) :])
    parts = []
    for block in np.array_split(rows, min(rows.size // _BLOCK_VALUES + 1, len(rows))):
        if is_radial:
            wavenumbers, power = _in_rings(block, steps, options.window)
        else:
            wavenumbers, power = scipy.signal.periodogram(block, 1 / steps[0], options.window)
        parts.append(power[:, 1:].sum(axis=0, dtype=float) if options.average else power[:, 1:])
    others = () if options.average else field.dims[: -len(space)]
    power = np.sum(parts, axis=0) / len(rows) if options.average else np.concatenate(parts)
    coords = coords_along(field, others) | {
        "wavenumber": described("wavenumber", wavenumbers[1:], "wavenumber"),
        "mode": described("wavenumber", np.arange(1, len(wavenumbers)), "cycles per record"),
    }
    values = power.reshape(*field.shape[: len(others)], -1)
    attrs = {"long_name": "power spectral density"}
    return xr.DataArray(values, coords, [*others, "wavenumber"], attrs=attrs)


def _in_rings(planes: Array, steps: list[float], window: str) -> tuple[Array, Array]:
    """As `periodogram`, up to the largest ring that the grid holds whole."""
    sizes = planes.shape[1:]
    taper = np.outer(*(scipy.signal.get_window(window, size) for size in sizes))
    modes = scipy.fft.fft2((planes - planes.mean(axis=(1, 2), keepdims=True)) * taper)
    power = (modes.real**2 + modes.imag**2) / (taper.size * np.sum(taper**2))
    width = 1 / min(np.multiply(sizes, steps))
    along_y, along_x = map(np.fft.fftfreq, sizes, steps)
    rings = np.rint(np.hypot(along_y[:, None], along_x) / width).astype(int).ravel()
    count = int(0.5 / max(steps) / width + 1e-9) + 1
    sums = scipy.sparse.csr_array((np.ones(len(rings)), (np.arange(len(rings)), rings)))[:, :count]
    return np.arange(count) * width, power.reshape(len(planes), -1) @ sums / width
