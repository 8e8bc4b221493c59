"""Find the principal components."""

from chaosep.decomposition.principal import pca
from chaosep.study.decomposing import stage_of
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, stage_of(pca))
