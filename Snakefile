# Run a study: the one given with --configfile, or else config/papers.yaml.

import sys

from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"


rule all:
    input:
        study.targets,


include: "workflow/rules/simulation.smk"
include: "workflow/rules/decomposition.smk"
include: "workflow/rules/extraction.smk"
include: "workflow/rules/measures.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/papers.smk"


onsuccess:
    print(study.outcome(), file=sys.stderr)


onerror:
    print(study.outcome(), file=sys.stderr)
