"""Describe the data itself."""

from chaosep.study.jobs import run_tasks
from chaosep.study.statistics.survey import survey

run_tasks(snakemake, lambda options, data: survey(data))
