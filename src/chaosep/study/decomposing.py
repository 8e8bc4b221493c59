"""What the three decomposition stages share."""

from collections.abc import Callable
from typing import Any

import numpy as np
import xarray as xr


def stage_of(decompose: Callable[..., xr.Dataset]) -> Callable[..., xr.Dataset]:
    """A task's function. With `with_phase` it decomposes W rather than its amplitude."""

    def compute(options: dict[str, Any], data: Any) -> xr.Dataset:
        options = dict(options)
        if options.pop("with_phase"):
            data = data["amplitude"] * np.exp(1j * data["phase"])
        return decompose(data, **options)

    return compute
