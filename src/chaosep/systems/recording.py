"""The parts of a simulation that a study keeps, in pieces that need little memory."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import xarray as xr

from chaosep.provenance import provenance
from chaosep.stats.whole_field import FieldTally
from chaosep.systems.base import System
from chaosep.systems.observation import observe
from chaosep.systems.simulation import simulate_chunks

_PIECE_VALUES = 2**17


def record(
    *,
    equation: type[System],
    system: dict[str, Any],
    window: dict[str, Any] | None = None,
    variable: str | None = None,
    **options: Any,
) -> Iterator[xr.Dataset]:
    """Simulate, and keep everything, one variable of a state, or a window on a field."""
    pieces = simulate_chunks(equation.named(**system), **options)
    if window:
        return _through_window(pieces, **window)
    return (piece.sel(variable=variable) if variable else piece for piece in pieces)


def observe_stored(field: xr.Dataset, **window: Any) -> Iterator[xr.Dataset]:
    """What `record` gives for this window, from a field that it has kept whole."""
    rows = max(_PIECE_VALUES // field.sizes["x"], 1)
    starts = range(0, field.sizes["time"], rows)
    pieces = (field.isel(time=slice(k, k + rows)).load().drop_encoding() for k in starts)
    return _through_window(pieces, **window)


def _through_window(
    pieces: Iterable[xr.Dataset], count_defects: bool, **window: Any
) -> Iterator[xr.Dataset]:
    """The last piece carries the numbers of the whole field."""
    tally, held = FieldTally(count_defects), None
    for piece in pieces:
        if held is not None:
            yield held
        tally.add(piece)
        held = observe(piece, **window)
    assert held is not None
    yield held.assign_attrs(tally.attributes())


def complex_field(observed: xr.Dataset) -> xr.Dataset:
    """W itself, from its amplitude and its phase."""
    values = observed["amplitude"] * np.exp(1j * observed["phase"])
    field = values.drop_attrs(deep=False).assign_attrs(long_name="complex amplitude")
    return xr.Dataset({"W": field}, attrs=observed.attrs | provenance("complex_field", {}))
