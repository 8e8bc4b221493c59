"""Judge an experiment's own claims."""

from chaosep.io.netcdf import load
from chaosep.io.tables import save_csv
from chaosep.study.claims import judge, stated_claims
from chaosep.study.jobs import logged

with logged(snakemake):
    summary = load(snakemake.input.summary)
    save_csv(judge((stated_claims(summary), summary)), snakemake.output[0])
