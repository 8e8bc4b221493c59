"""Compare an extraction with the true source."""

from chaosep.extraction.quality import evaluate
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, lambda options, **inputs: evaluate(**inputs))
