# Run a study: the one given with --configfile, or else config/papers.yaml.

import sys

from snakemake.utils import min_version

from chaosep.errors import InputError
from chaosep.study.outline import Outline

min_version("9.27")

study = Outline(config, workflow.overwrite_configfiles)
if workflow.is_main_process:
    try:
        study.plan()
    except InputError as error:
        print(f"The study cannot run.\n{error}", file=sys.stderr)
        sys.exit(2)


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/stages.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/papers.smk"


rule all:
    default_target: True
    input:
        lambda wildcards: [*study.targets(), study.verdict()],


onsuccess:
    print(study.highlights(), file=sys.stderr)


onerror:
    print(study.failures(), file=sys.stderr)
