"""Denoising as a stage of a study, whose results are datasets."""

from typing import Any

import xarray as xr

from chaosep.extraction.denoising.cleaning import denoise
from chaosep.labelled import Data
from chaosep.provenance import provenance


def denoised(data: Data, **options: Any) -> xr.Dataset:
    cleaned = denoise(data, **options)
    state = cleaned.drop_attrs(deep=False).assign_attrs(long_name="denoised data")
    attrs = provenance("denoise", options) | {"summary": cleaned.attrs["summary"]}
    return state.to_dataset(name="state").assign_attrs(attrs)
