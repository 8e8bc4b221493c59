"""`chaosep ica`."""

from typing import TYPE_CHECKING, Any

import chaosep as cs
from chaosep.cli.analysis import NO_OUTPUTS, Analysis, File
from chaosep.cli.arguments import with_options
from chaosep.cli.outputs import Outputs, wide_table
from chaosep.decomposition.options import IcaOptions
from chaosep.io.options import ReadOptions

if TYPE_CHECKING:
    import xarray as xr

_MOST_SHARES, _MOST_DRAWN = 12, 6


@with_options(Method=[IcaOptions], Reading=[ReadOptions])
def ica(file: File, /, *, outputs: Outputs = NO_OUTPUTS, **options: Any) -> None:
    # ICA ignores the order of the samples, so gaps in time are only reported.
    analysis = Analysis(file, outputs, options | {"uneven": True}, IcaOptions)
    with analysis.naming_the_file():
        result = cs.ica(analysis.data, **analysis.options)
    agreed = cs.agreement(result)
    result = result.assign(agreed.rename(level="agreement_level").data_vars)
    result.attrs["summary"] += f"\n{agreed.attrs['summary']}"
    shares = [f"{share:.1%}" for share in result["variance_share"].values]
    shown = ", ".join(shares[:_MOST_SHARES]) + " …" * (len(shares) > _MOST_SHARES)
    _deliver(analysis, outputs, result, "decomposition", f"Shares of the variance: {shown}")


def _deliver(
    analysis: Analysis, outputs: Outputs, result: "xr.Dataset", plot: str, *lines: str
) -> None:
    numbers = result[
        [
            name
            for name, each in result.items()
            if each.dims == ("component",) or name == "reproduced"
        ]
    ]
    outputs.deliver(
        analysis.recorded(result),
        analysis.summary(result.attrs["summary"], *lines),
        numbers.assign(components=result.sizes["component"], summary=result.attrs["summary"]),
        lambda: wide_table(result["sources"], "source "),
        lambda: getattr(cs.plots, plot)(result, _MOST_DRAWN),
    )
