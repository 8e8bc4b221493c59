"""Whiten the data symmetrically."""

from chaosep.decomposition.whitening import whiten
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, lambda options, data: whiten(data))
