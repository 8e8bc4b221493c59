"""Draw the figures of the ICA paper."""

import json

from chaosep.io.netcdf import open_lazily
from chaosep.plots import ica_paper
from chaosep.plots.style import save
from chaosep.study.jobs import logged


def threshold(statistics, section):
    return json.loads(statistics.parameters)["statistics"][section]["threshold"]


with logged(snakemake):
    holes, *local = map(open_lazily, snakemake.input.local_cgl)
    gaps, *nonlocal_ = map(open_lazily, snakemake.input.nonlocal_cgl)
    figures = [
        ica_paper.figure_1(holes, gaps),
        ica_paper.figure_2(*local),
        ica_paper.figure_3(*local[1:], threshold(local[-1], "events")),
        ica_paper.figure_4(*nonlocal_),
        ica_paper.figure_5(*nonlocal_[1:]),
        ica_paper.figure_6(*nonlocal_[1:], threshold(nonlocal_[-1], "laminar")),
    ]
    for figure, *paths in zip(figures, snakemake.output.pdf, snakemake.output.png, strict=True):
        save(figure, *paths)
