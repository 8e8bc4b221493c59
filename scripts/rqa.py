"""Quantify recurrences."""

from chaosep.recurrence.analysis import rqa
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, lambda options, data: rqa(data, **options))
