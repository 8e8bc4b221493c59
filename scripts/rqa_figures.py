"""Draw the figures of the extraction paper."""

import functools
from pathlib import Path

from chaosep.io.netcdf import load
from chaosep.plots import rqa_paper
from chaosep.plots.style import save
from chaosep.study.jobs import logged
from chaosep.study.layout import SCENARIOS, SOURCES
from chaosep.study.papers.scenarios import shown_seed
from chaosep.study.points import Points

with logged(snakemake):
    examples = load(snakemake.input.examples)
    folder, seed = (
        Path(snakemake.input.summary[0]).parent,
        shown_seed(load(snakemake.input.summary[0])),
    )
    point = functools.partial(Points(folder).open, chaos="lorenz", seed=seed)

    def scores(scenario):
        return rqa_paper.score_figure(
            *(point(name, scenario=scenario) for name in ("angles", "mixture"))
        )

    figures = [
        rqa_paper.figure_1(examples),
        rqa_paper.figure_2(),
        scores("gaussian_10"),
        scores("gaussian_2"),
        rqa_paper.figure_5(
            *(point(name, scenario="gaussian_2") for name in ("mixture", "extracted"))
        ),
        scores("uniform_2"),
        rqa_paper.figure_7(point("mixture", scenario="coloured_2"), examples),
        rqa_paper.success_figure(load(snakemake.input.rates), SOURCES, SCENARIOS),
    ]
    for figure, *paths in zip(figures, snakemake.output.pdf, snakemake.output.png, strict=True):
        save(figure, *paths)
