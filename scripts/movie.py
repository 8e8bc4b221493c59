"""Film the one point of an experiment."""

from pathlib import Path

from chaosep.jobs.running import delivering
from chaosep.plots.fields import movie
from chaosep.study.points import open_point

with delivering(snakemake) as order:
    observed = open_point(Path(snakemake.input.summary[0]).parent, "observed")
    movie(observed, order.draft(snakemake.output[0]))
