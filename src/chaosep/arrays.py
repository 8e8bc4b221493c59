"""The type of a plain array, for modules that must not import xarray."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
