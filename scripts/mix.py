"""Mix a source with noise."""

from chaosep.study.jobs import run_tasks
from chaosep.systems.mixing import mix

run_tasks(snakemake, lambda options, source: mix(source, **options))
