"""Measure a decomposition."""

from chaosep.stats.options import StatisticsOptions
from chaosep.study.jobs import run_tasks
from chaosep.study.statistics.dataset import statistics

run_tasks(
    snakemake, lambda options, **inputs: statistics(**inputs, options=StatisticsOptions(**options))
)
