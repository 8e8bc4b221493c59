"""Compute the extraction paper's success rates and examples."""

import functools
from pathlib import Path

from chaosep.io.netcdf import load, save
from chaosep.io.tables import save_csv
from chaosep.jobs.running import delivering
from chaosep.papers.scenarios import examples, success_rates
from chaosep.study.points import Points

with delivering(snakemake) as order:
    summary = load(snakemake.input.summary[0])
    rates = success_rates(summary)
    save(rates, order.draft(snakemake.output.rates))
    save_csv(rates.to_dataframe().reset_index(), order.draft(snakemake.output.table))

    folder, seeds = Path(snakemake.input.summary[0]).parent, summary["seed"].values.tolist()
    mixture = functools.partial(Points(folder).open, "mixture", chaos="lorenz")
    coloured = {seed: mixture(scenario="coloured_2", seed=seed) for seed in seeds}
    save(
        examples(mixture(scenario="gaussian_2", seed=seeds[0]), coloured),
        order.draft(snakemake.output.examples),
    )
