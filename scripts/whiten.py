"""Whiten the data symmetrically."""

from chaosep.decomposition.whitening import whiten
from chaosep.study.decomposing import stage_of
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, stage_of(whiten))
