"""Separate the mixtures by a classical method."""

from chaosep.extraction.baselines import baseline
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, lambda options, mixtures: baseline(mixtures, **options))
