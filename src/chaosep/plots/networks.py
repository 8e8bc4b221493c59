"""Recurrence networks."""

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from chaosep.errors import InputError
from chaosep.labelled import positions
from chaosep.plots.overviews import time_label
from chaosep.plots.recurrence import lines_of
from chaosep.plots.style import COLOURS, PAGE, letter, styled

_IN_TITLE = ("transitivity", "clustering", "assortativity")
_BINS = 30


@styled
def network(result: xr.Dataset) -> Figure:
    """The measures of each node of `recurrence_network` against time, with their distributions.

    Of a batch or of lists, the first six networks are drawn.
    """
    if "degree" not in result:
        raise InputError("this is no result of recurrence_network, since it has no degree")
    names = [name for name in ("degree", "local_clustering", "closeness") if name in result]
    figure = Figure((PAGE, 1.4 * len(names) + 0.7), layout="constrained")
    axes = figure.subplots(len(names), 2, sharey="row", width_ratios=[5, 1])
    letter(axes.flat)
    time = positions(result["degree"], "time")
    for (along, aside), name in zip(axes, names, strict=True):
        lines = list(lines_of(result[name], "time").items())[: len(COLOURS)]
        for label, values in lines:
            (line,) = along.plot(time, values, linewidth=0.5, label=label)
            known = values[np.isfinite(values)]
            aside.hist(known, _BINS, orientation="horizontal", histtype="step", color=line.get_c())
        along.set_ylabel(name.replace("_", " "))
    axes[-1, 0].set_xlabel(time_label(result["degree"].transpose("time", ...)))
    axes[-1, 1].set_xlabel("states")
    if result["transitivity"].size == 1:
        axes[0, 0].set_title(", ".join(f"{name} {result[name].item():.3f}" for name in _IN_TITLE))
    else:
        figure.legend(handles=list(axes[0, 0].lines), loc="outside upper center", ncols=3)
    figure.align_ylabels()
    return figure
