"""Gather an experiment's points."""

from chaosep.jobs.running import delivering
from chaosep.summary.building import write_summary

with delivering(snakemake) as order:
    order.remarks = write_summary(order.job.details, order.results, order.draft)
