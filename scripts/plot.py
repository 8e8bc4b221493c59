"""Draw one of an experiment's own figures."""

from pathlib import Path

from chaosep.jobs.running import delivering
from chaosep.plots.style import save
from chaosep.report.experiment import Experiment

with delivering(snakemake) as order:
    experiment = Experiment(Path(snakemake.input.summary[0]).parent)
    save(experiment.figure(snakemake.wildcards.figure), *map(order.draft, snakemake.output))
