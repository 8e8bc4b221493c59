"""Simulate a system in chunks, keeping only the part that was asked for."""

from chaosep.study.jobs import run_tasks
from chaosep.systems.catalogue import SYSTEMS
from chaosep.systems.observation import observe
from chaosep.systems.simulation import simulate_chunks


def compute(options):
    options = dict(options)
    system = options.pop("system")
    window, variable = options.pop("observe", None), options.pop("variable", None)
    for chunk in simulate_chunks(SYSTEMS[system["kind"]](**system), **options):
        if window:
            yield observe(chunk, **window)
        else:
            yield chunk.sel(variable=variable) if variable else chunk


run_tasks(snakemake, compute)
