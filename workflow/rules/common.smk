# The study, and the folders of the rules. `study.<rule>` knows what each job reads and needs.

import os

import yaml

import chaosep
from chaosep.study.fingerprints import workflow_root
from chaosep.study.rules import StudyRules


def plan(config, study_files):
    from chaosep.papers.planning import PapersPlan  # too heavy for every cluster job

    return PapersPlan(config, study_files)


def captioned(name, category):
    caption = Path(chaosep.__file__).parent / "papers" / "captions" / f"{name}.rst"
    return report(OUT / "figures" / f"{name}.png", caption=str(caption), category=category)


def with_default_study(config):
    if workflow.overwrite_configfiles or "experiments" in config:
        return config
    return yaml.safe_load((workflow_root() / "config" / "papers.yaml").read_bytes()) | config


study = StudyRules(workflow, rules, with_default_study(config), plan)

OUT, STORE = study.results.root, study.results.store
LOGS, BENCHMARKS = OUT / "logs", OUT / "benchmarks"
ENVIRONMENT = str(workflow_root() / "workflow" / "envs" / "jobs.yaml")
os.environ.update(CHAOSEP_CHECKOUT=workflow_root().as_uri())  # which that file installs


wildcard_constraints:
    job="[^/]+",
    experiment="(?!(?:store|logs|benchmarks|figures|papers)/)[^/]+",
    result=r"(?!summary\.)\w+",
    figure="overview|curves|maps|bifurcation",
