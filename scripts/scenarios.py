"""Compute the extraction paper's success rates and examples."""

import functools
from pathlib import Path

from chaosep.io.netcdf import load, save
from chaosep.io.tables import save_csv
from chaosep.study.jobs import logged
from chaosep.study.papers.scenarios import examples, success_rates
from chaosep.study.points import Points

with logged(snakemake):
    summary = load(snakemake.input.summary[0])
    rates = success_rates(summary)
    save(rates, snakemake.output.rates)
    save_csv(rates.to_dataframe().reset_index(), snakemake.output.table)

    folder, seeds = Path(snakemake.input.summary[0]).parent, summary["seed"].values.tolist()
    mixture = functools.partial(Points(folder).open, "mixture", chaos="lorenz")
    coloured = {seed: mixture(scenario="coloured_2", seed=seed) for seed in seeds}
    save(
        examples(mixture(scenario="gaussian_2", seed=seeds[0]), coloured), snakemake.output.examples
    )
