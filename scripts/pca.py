"""Find the principal components."""

from chaosep.decomposition.whitening import pca
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, lambda options, data: pca(data, **options))
