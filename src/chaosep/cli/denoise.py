"""`chaosep denoise`."""

from typing import TYPE_CHECKING, Any

import chaosep as cs
from chaosep.cli.analysis import NO_OUTPUTS, Analysis, File
from chaosep.cli.arguments import with_options
from chaosep.cli.outputs import Outputs
from chaosep.extraction.denoising.options import DenoiseOptions
from chaosep.io.options import ReadOptions

if TYPE_CHECKING:
    import xarray as xr


@with_options(Method=[DenoiseOptions], Reading=[ReadOptions])
def denoise(file: File, /, *, outputs: Outputs = NO_OUTPUTS, **options: Any) -> None:
    from chaosep.io.tables import result_table  # slow to import

    analysis = Analysis(file, outputs, options, DenoiseOptions)
    with analysis.naming_the_file():
        cleaned = cs.denoise(analysis.data, **analysis.options)
    cleaned = cleaned.rename(cleaned.name or "cleaned")
    outputs.deliver(
        analysis.recorded(cleaned.to_dataset(promote_attrs=True)),
        analysis.summary(cleaned.attrs["summary"]),
        _for_json(cleaned),
        lambda: result_table(cleaned),
        lambda: cs.plots.denoising(analysis.data, cleaned),
    )


def _for_json(cleaned: "xr.DataArray") -> "xr.Dataset":
    """A method and a share for each channel, beside the channels' names."""
    import numpy as np  # slow to import

    channels = cleaned[0].drop_vars(cleaned.dims[:1], errors="ignore")
    methods, shares = cleaned.attrs["denoising"].split(", "), cleaned.attrs["removed_share"]
    return channels.coords.to_dataset().assign(
        denoising=(channels.dims, np.reshape(methods, channels.shape)),
        removed_share=(channels.dims, np.reshape(shares, channels.shape)),
        summary=cleaned.attrs["summary"],
    )
