"""Gather an experiment's points."""

from pathlib import Path

from chaosep.study.jobs import logged
from chaosep.study.store import read_details
from chaosep.study.summary import write_summary

with logged(snakemake):
    description = Path(snakemake.params.description)
    folder = Path(snakemake.output.summary).parent
    write_summary(read_details(description), description.parents[1], folder)
