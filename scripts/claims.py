"""Judge the papers' claims."""

from chaosep.io.netcdf import load
from chaosep.io.tables import save_csv
from chaosep.study.claims import judge
from chaosep.study.jobs import logged
from chaosep.study.papers import ica_claims, rqa_claims

with logged(snakemake):
    files = snakemake.input
    evidence = rqa_claims.Evidence(load(files.summary[0]), load(files.rates), load(files.examples))
    table = judge(
        (ica_claims.LOCAL, load(files.local_cgl[0])),
        (ica_claims.NONLOCAL, load(files.nonlocal_cgl[0])),
        (rqa_claims.CLAIMS, evidence),
    )
    save_csv(table, snakemake.output[0])
