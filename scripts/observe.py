"""Pick the observed points of a stored field."""

from chaosep.study.jobs import run_tasks
from chaosep.systems.observation import observe

run_tasks(snakemake, lambda options, field: observe(field, **options).drop_encoding())
