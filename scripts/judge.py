"""Judge an experiment's own claims."""

from chaosep.io.netcdf import load
from chaosep.io.tables import save_csv
from chaosep.jobs.running import delivering
from chaosep.summary.claims import judge, stated_claims, verdicts

with delivering(snakemake) as order:
    summary = load(snakemake.input.summary[0])
    table = judge((stated_claims(summary), summary))
    save_csv(table, order.draft(snakemake.output[0]))
    order.remarks["verdicts"] = verdicts(table)
