"""Remove measurement noise from labelled series."""

import numpy as np
import xarray as xr

from chaosep.errors import InputError
from chaosep.extraction.denoising.options import DenoiseOptions
from chaosep.extraction.denoising.series import FEWEST_SAMPLES, Cleaned, clean_series
from chaosep.intake.series import complete, refuse_if_turned, time_first
from chaosep.labelled import Data
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.work import working

MOST_CHANNELS, MOST_VALUES = 256, 5_000_000
_MOST_TURNED_ROWS = 32
_SECONDS_PER_VALUE = 1.5e-4
_WORDS = {
    "attractor": "Cleaned by the shape of its attractor.",
    "linear": "No attractor shows, so only a floor of white noise was filtered out.",
    "none": "Left as it is: neither an attractor nor a floor of white noise shows.",
}


@takes(DenoiseOptions)
def denoise(x: Data, options: DenoiseOptions) -> xr.DataArray:
    """Remove measurement noise from a series, or from each channel, by the shape of its attractor.

    The noise may have any spectrum, even the signal's own. Returns an array like `x`. Its attribute
    `summary` says what was done; `denoising` is "attractor", "linear" or "none", and
    `removed_share` is the power removed as a share of the variance, both for each channel.
    """
    data = _checked(x, options)
    columns = data.values.reshape(len(data), -1).T
    with working("Denoising", len(columns), _SECONDS_PER_VALUE * data.size) as work:
        cleaned = [clean_series(column, work) for column in columns]
    values = np.stack([each.values for each in cleaned], axis=1).reshape(data.shape)
    shares = np.array([each.removed for each in cleaned])
    attrs = {
        "summary": _summary(data, cleaned),
        "denoising": ", ".join(each.method for each in cleaned),
        "removed_share": shares if len(shares) > 1 else shares.item(),
        **provenance("denoise", options.model_dump()),
    }
    result = data.copy(data=values).drop_encoding().assign_attrs(attrs)
    return _in_the_order_of(x, result)


def _checked(x: Data, options: DenoiseOptions) -> xr.DataArray:
    refuse_if_turned(x, _MOST_TURNED_ROWS)
    data = time_first(x)
    if len(data) < FEWEST_SAMPLES:
        raise InputError(
            f"{len(data)} samples are too few to denoise; {FEWEST_SAMPLES} are needed, and some "
            "thousands do better"
        )
    if data.size > min(MOST_VALUES, MOST_CHANNELS * len(data)):
        raise InputError(
            f"data of shape {data.shape} exceeds the limit of {MOST_CHANNELS} channels or "
            f"{MOST_VALUES:,} values; denoise a part at a time"
        )
    return complete(data, options.gaps)


def _in_the_order_of(x: Data, result: xr.DataArray) -> xr.DataArray:
    is_alike = isinstance(x, xr.DataArray) and set(x.dims) == set(result.dims)
    return result.transpose(*x.dims) if is_alike else result  # type: ignore[union-attr]


def _summary(data: xr.DataArray, cleaned: list[Cleaned]) -> str:
    if len(cleaned) == 1:
        return _account(cleaned[0])
    names = data[data.dims[1]].values if data.ndim == 2 else range(len(cleaned))
    return "\n".join(f"{name}: {_account(each)}" for name, each in zip(names, cleaned, strict=True))


def _account(cleaned: Cleaned) -> str:
    if not cleaned.removed:
        return _WORDS[cleaned.method]
    return (
        f"{_WORDS[cleaned.method]} What was removed has {100 * cleaned.removed:.2g}% of the "
        f"variance ({10 * np.log10(cleaned.removed):.1f} dB)."
    )
