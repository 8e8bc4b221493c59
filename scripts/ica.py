"""Train the independent components."""

from chaosep.decomposition.ica import ica
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, lambda options, data: ica(data, **options))
