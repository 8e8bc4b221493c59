"""Compute a stage for the points of one job. study/stages.py names each stage's function."""

from chaosep.jobs.supervising import supervise

supervise(snakemake)
