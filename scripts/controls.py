"""Put an ICA beside its controls."""

from chaosep.decomposition.controls import controls
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, lambda options, ica: controls(ica, **options))
