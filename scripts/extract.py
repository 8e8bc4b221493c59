"""Extract the deterministic source."""

from chaosep.extraction.extract import extract
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, lambda options, mixtures: extract(mixtures, **options))
