"""Draw the figures of the ICA paper."""

import json

from chaosep.io.netcdf import open_lazily
from chaosep.jobs.running import delivering
from chaosep.papers import ica_figures
from chaosep.plots.style import save


def threshold(statistics, section):
    return json.loads(statistics.parameters)["statistics"][section]["threshold"]


with delivering(snakemake) as order:
    holes, *local = map(open_lazily, snakemake.input.local_cgl)
    gaps, *nonlocal_ = map(open_lazily, snakemake.input.nonlocal_cgl)
    figures = [
        ica_figures.figure_1(holes, gaps),
        ica_figures.figure_2(*local),
        ica_figures.figure_3(*local[1:], threshold(local[-1], "events")),
        ica_figures.figure_4(*nonlocal_),
        ica_figures.figure_5(*nonlocal_[1:]),
        ica_figures.figure_6(*nonlocal_[1:], threshold(nonlocal_[-1], "laminar")),
    ]
    for figure, *paths in zip(figures, snakemake.output.pdf, snakemake.output.png, strict=True):
        save(figure, *map(order.draft, paths))
