"""Judge the papers' claims."""

from chaosep.io.netcdf import load
from chaosep.io.tables import save_csv
from chaosep.jobs.running import delivering
from chaosep.papers import ica_claims, rqa_claims
from chaosep.summary.claims import judge, verdicts

with delivering(snakemake) as order:
    files = snakemake.input
    evidence = rqa_claims.Evidence(*map(load, [*files.summary, *files.rates, *files.examples]))
    table = judge(
        (ica_claims.LOCAL, load(files.local_cgl[0])),
        (ica_claims.NONLOCAL, load(files.nonlocal_cgl[0])),
        (rqa_claims.CLAIMS, evidence),
    )
    save_csv(table, order.draft(snakemake.output[0]))
    order.remarks["verdicts"] = verdicts(table)
