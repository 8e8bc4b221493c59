"""Compute every score against the angle."""

from chaosep.extraction.search import score_angles
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, lambda options, mixtures: score_angles(mixtures, **options))
