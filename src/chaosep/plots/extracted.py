"""An extraction, under its verdict."""

import textwrap

import xarray as xr
from matplotlib.figure import Figure

from chaosep.labelled import positions
from chaosep.plots.overviews import components
from chaosep.plots.style import ORANGE, styled

_TITLE_WIDTH = 115


@styled
def extraction(result: xr.Dataset, most: int = 4) -> Figure:
    """The best sources: each one's weight in the channels, and the start of its series.

    The verdict stands above them, and what was set aside is shaded.
    """
    shown = result.isel(component=slice(most))
    figure = components(shown)
    if "p_value" not in result:  # of a classical method
        return figure
    figure.suptitle(textwrap.fill(result.attrs["summary"].partition("\n")[0], _TITLE_WIDTH))
    figure.set_figheight(figure.get_figheight() + 0.4)
    series = (ax for ax in figure.axes if ax.get_ylabel().startswith("source"))
    for k, ax in enumerate(series):
        one = shown.isel(component=k)
        words = [str(one["verdict"].item())] if "verdict" in one else []
        words += [f"$p$ = {float(one['p_value']):.2f}"] * bool(one["p_value"].notnull())
        ax.set_title(", ".join([*words, f"gain {float(one['gain']):.1f} dB"]), loc="right", pad=3)
        if "set_aside" in one and (aside := one["set_aside"]).any():
            limits, across = ax.get_xlim(), ax.get_xaxis_transform()
            time = positions(aside, aside.dims[0])
            ax.fill_between(time, 0, 1, aside.values, color=ORANGE, alpha=0.3, transform=across)
            ax.set_xlim(limits)
    return figure
