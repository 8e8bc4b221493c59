# Helpers for the rules. What a job computes, reads and costs stands in its description.

import os

from chaosep.study.fingerprints import script_files, workflow_root
from chaosep.study.layout import EXPERIMENT_FIGURES, EXPERIMENT_FILES, RESULTS, STAGES
from chaosep.study.outline import memory, minutes
from chaosep.study.store import read_header

OUT = study.results
ENVIRONMENT = str(workflow_root() / "workflow" / "envs" / "jobs.yaml")
os.environ.update(CHAOSEP_CHECKOUT=workflow_root().as_uri())  # which that file installs
CAPTIONS = workflow_root() / "workflow" / "report"


wildcard_constraints:
    job="[0-9a-f]+",
    plan="[0-9a-f]+",
    experiment="(?!(?:store|logs|benchmarks|figures|papers)/)[^/]+",
    result="|".join(RESULTS),
    figure="|".join(EXPERIMENT_FIGURES),


class Stage:
    """What the jobs of a stage read and need."""

    def __init__(self, name):
        self.name = name

    def header(self, wildcards):
        return read_header(study.store / self.name / wildcards.job)

    def inputs(self, wildcards):
        # A stored file's name covers all that it depends on, so its age says nothing.
        return ancient(study.inputs_of(self.header(wildcards)))

    def threads(self, wildcards):
        return self.header(wildcards)["threads"]

    def memory(self, wildcards, attempt):
        return memory(self.header(wildcards)["megabytes"], attempt)

    def runtime(self, wildcards, attempt):
        return minutes(self.header(wildcards)["seconds"], attempt)


def experiment_header(wildcards):
    return read_header(study.description(wildcards.experiment))


def experiment_memory(wildcards, attempt):
    return memory(experiment_header(wildcards)["megabytes"], attempt)


def experiment_runtime(wildcards, attempt):
    return minutes(experiment_header(wildcards)["seconds"], attempt)


def papers_memory(wildcards, attempt):
    return memory(study.papers_need("megabytes"), attempt)


def papers_runtime(wildcards, attempt):
    return minutes(study.papers_need("seconds"), attempt)


def published(wildcards):
    """The stored file and the key of a result of an experiment without a sweep."""
    file, key = study.experiments[wildcards.experiment]["published"][wildcards.result]
    return study.store / file, key


def generated_files(wildcards):
    return [str(OUT / wildcards.experiment / file) for file in EXPERIMENT_FILES]


def of_paper(role, *results):
    return lambda wildcards: study.paper_files(role, *results)


def captioned(name, category):
    caption = str(CAPTIONS / f"{name}.rst")
    return report(OUT / "figures" / f"{name}.png", caption=caption, category=category)
