"""The parts of a simulation that a study keeps, in pieces that need little memory."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import xarray as xr

from chaosep.labelled import in_pieces, main_variable, phase_of
from chaosep.provenance import provenance
from chaosep.stats.whole_field import FieldTally
from chaosep.systems.base import System
from chaosep.systems.observation import through_windows
from chaosep.systems.options import ObserveOptions, SimulateOptions
from chaosep.systems.simulation import Run


def record(
    *,
    equation: type[System],
    system: dict[str, Any],
    window: dict[str, Any] | None = None,
    variable: str | None = None,
    before: xr.Dataset | None = None,
    so_far: xr.Dataset | None = None,
    **options: Any,
) -> Iterator[xr.Dataset]:
    """Simulate, and keep everything, one variable of a state, or a window on a field.

    It starts where the point `before` ended. If this function has given a piece `so_far` already,
    it gives only what follows that.
    """
    given: dict[str, Any] = options | ({} if before is None else {"initial": before})
    run = Run(equation.named(**system), SimulateOptions(**given))
    run.count_from_zero()
    if so_far is not None:
        run.resume(so_far)
    if window:
        return _through_window(run.pieces(), so_far, **window)
    return (piece.sel(variable=variable) if variable else piece for piece in run.pieces())


def observe_stored(field: xr.Dataset, **window: Any) -> Iterator[xr.Dataset]:
    """What `record` gives for this window, from a field that it has kept whole."""
    return _through_window(in_pieces(field), None, **window)


def _through_window(
    pieces: Iterable[xr.Dataset],
    so_far: xr.Dataset | None,
    count_defects: bool,
    variable: str | None,
    **window: Any,
) -> Iterator[xr.Dataset]:
    """Each piece carries the numbers of the whole field up to its end."""
    tally, options = FieldTally(count_defects, so_far), ObserveOptions(**window)
    for piece in pieces:
        kept = (
            piece[[name for name in piece if name in (variable, phase_of(variable))]]
            if variable
            else piece
        )
        tally.add(kept)
        yield through_windows(kept, options).assign_attrs(tally.attributes())


def complex_field(observed: xr.Dataset) -> xr.Dataset:
    """W itself, from its amplitude and its phase."""
    amplitude = main_variable(observed)
    values = amplitude * np.exp(1j * observed[phase_of(amplitude.name)])
    field = values.drop_attrs(deep=False).assign_attrs(long_name="complex amplitude")
    return xr.Dataset({"W": field}, attrs=observed.attrs | provenance("complex_field", {}))
