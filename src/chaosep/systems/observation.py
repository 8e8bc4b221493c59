"""The window through which a field is observed."""

from typing import Any

from chaosep.errors import InputError
from chaosep.parameters import takes
from chaosep.provenance import provenance, with_lineage
from chaosep.systems.options import ObserveOptions


@takes(ObserveOptions)
def observe(field: Any, options: ObserveOptions) -> Any:
    """Pick evenly spaced grid points from a region of a DataArray or Dataset."""
    if "x" not in getattr(field, "coords", ()):
        raise InputError("observe needs an xarray field with a coordinate x, as simulate returns")
    picked = field.isel(x=options.picks(field.x.values))
    if "parameters" in field.attrs:
        picked.attrs = with_lineage(provenance("observe", options.model_dump()), [field.attrs])
    return picked
