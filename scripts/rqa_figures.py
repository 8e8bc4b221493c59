"""Draw the figures of the extraction paper."""

import functools
from pathlib import Path

from chaosep.io.netcdf import load
from chaosep.jobs.running import delivering
from chaosep.papers import rqa_figures
from chaosep.papers.names import SCENARIOS, SOURCES
from chaosep.papers.scenarios import shown_seed
from chaosep.plots.style import save
from chaosep.study.points import Points

with delivering(snakemake) as order:
    examples = load(snakemake.input.examples[0])
    folder, seed = (
        Path(snakemake.input.summary[0]).parent,
        shown_seed(load(snakemake.input.summary[0])),
    )
    point = functools.partial(Points(folder).open, chaos="lorenz", seed=seed)

    def scores(scenario):
        return rqa_figures.score_figure(
            *(point(name, scenario=scenario) for name in ("angles", "mixture"))
        )

    figures = [
        rqa_figures.figure_1(examples),
        rqa_figures.figure_2(),
        scores("gaussian_10"),
        scores("gaussian_2"),
        rqa_figures.figure_5(
            *(point(name, scenario="gaussian_2") for name in ("mixture", "extracted"))
        ),
        scores("uniform_2"),
        rqa_figures.figure_7(point("mixture", scenario="coloured_2"), examples),
        rqa_figures.success_figure(load(snakemake.input.rates[0]), SOURCES, SCENARIOS),
    ]
    for figure, *paths in zip(figures, snakemake.output.pdf, snakemake.output.png, strict=True):
        save(figure, *map(order.draft, paths))
