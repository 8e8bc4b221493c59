"""Judge the papers' claims, and how firm each verdict is."""

from chaosep.io.netcdf import load
from chaosep.io.tables import save_csv
from chaosep.jobs.running import delivering
from chaosep.papers import ica_claims, rqa_claims
from chaosep.papers.sensitivity import Group, caution, each_seed, resampled, sensitivity
from chaosep.summary.claims import judge, verdicts

with delivering(snakemake) as order:
    files = snakemake.input
    evidence = rqa_claims.Evidence(*map(load, [*files.summary, *files.rates, *files.examples]))
    local, nonlocal_ = (
        [seed for file in summaries for seed in each_seed(load(file))]
        for summaries in (files.local_seeds, files.nonlocal_seeds)
    )
    groups = [
        Group(ica_claims.LOCAL, load(files.local_cgl[0]), local),
        Group(ica_claims.NONLOCAL, load(files.nonlocal_cgl[0]), nonlocal_),
        Group(rqa_claims.CLAIMS, evidence, list(resampled(evidence))),
    ]
    table = judge(*((group.claims, group.evidence) for group in groups))
    firmness = sensitivity(groups, ica_claims.FIRST_CRITERIA)
    save_csv(table, order.draft(snakemake.output.claims))
    save_csv(firmness, order.draft(snakemake.output.sensitivity))
    order.remarks["verdicts"] = f"{verdicts(table)}; {caution(firmness)}"
