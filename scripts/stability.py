"""Check how well the components are found again."""

from chaosep.decomposition.stability import stability
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, lambda options, ica: stability(ica, **options))
