"""Train the independent components."""

from chaosep.decomposition.ica import ica
from chaosep.study.decomposing import stage_of
from chaosep.study.jobs import run_tasks

run_tasks(snakemake, stage_of(ica))
