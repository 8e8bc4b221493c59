"""A study with a section `papers`, which adds their figures, claims and report."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import Field

from chaosep.errors import InputError
from chaosep.papers.names import ICA_FIGURES, RQA_FIGURES, SCENARIOS, SOURCES
from chaosep.parameters import Options
from chaosep.study.orders import Job
from chaosep.study.outputs import FileOf, script_code, template_checksums
from chaosep.study.ownership import FIGURE_FORMATS
from chaosep.study.planning import Plan
from chaosep.study.schema import Study

_OF_A_FIELD = ("field", "pca", "ica", "statistics")
_OF_A_SCENARIO = ("mixture", "extracted", "angles", "evaluation")
_RATES, _TABLE, _EXAMPLES = _DATASETS = [
    f"papers/{name}" for name in ("success_rates.nc", "success_rates.csv", "examples.nc")
]
_SENSITIVITY = "papers/sensitivity.csv"
_REPEATS = ("local_seeds", "nonlocal_seeds")


class Papers(Options):
    """The experiments from which the papers' figures, claims and report are made."""

    local_cgl: str = Field(description="A decomposition of the local system, with `keep_field`.")
    nonlocal_cgl: str = Field(description="The same for the nonlocal system.")
    scenarios: str = Field(description="An extraction swept as in config/papers.yaml.")
    local_seeds: str | None = Field(
        default=None, description="The local decomposition swept over other seeds, as a check."
    )
    nonlocal_seeds: str | None = Field(default=None, description="The same for the nonlocal one.")


class PapersStudy(Study):
    papers: Papers | None = Field(default=None, description="Also reproduce the two papers.")


def _figures(*names: str, formats: tuple[str, ...] = FIGURE_FORMATS) -> list[str]:
    return [f"figures/{name}.{kind}" for name in names for kind in formats]


class PapersPlan(Plan):
    schema = PapersStudy
    study: PapersStudy

    def folder_jobs(self, file_of: FileOf) -> Iterator[Job]:
        jobs = list(super().folder_jobs(file_of))
        yield from jobs
        if (papers := self.study.papers) is None:
            return
        self._check(papers)
        roles = papers.model_dump().values()
        summaries = [job for job in jobs if job.rule == "summarise" and job.experiment in roles]
        needs: dict[str, Any] = {
            name: sum(getattr(job, name) for job in summaries) for name in ("seconds", "megabytes")
        }

        def job(rule: str, inputs: Any, outputs: list[str], details: Any = None) -> Job:
            code = script_code(rule)
            return Job(rule, "", "papers", "the papers", inputs, outputs, code, details, **needs)

        def fields(*results: str) -> dict[str, list[str]]:
            return {
                role: [f"{getattr(papers, role)}/{result}.nc" for result in results]
                for role in ("local_cgl", "nonlocal_cgl")
            }

        scenarios = {
            "summary": [f"{papers.scenarios}/summary.nc"],
            "points": [f"{papers.scenarios}/points.csv"],
        }
        judged = scenarios | {"rates": [_RATES], "examples": [_EXAMPLES]}
        pictures = _figures(*ICA_FIGURES, *RQA_FIGURES, formats=("png",))
        repeats = {
            role: [f"{name}/summary.nc"] if (name := getattr(papers, role)) else []
            for role in _REPEATS
        }
        tables = {"claims": ["claims.csv"], "sensitivity": [_SENSITIVITY]}
        shown = fields("statistics") | tables | {"figures": pictures}
        templates = template_checksums("report/page.html", "papers/*.html", "papers/captions/*.rst")
        yield job("ica_figures", fields(*_OF_A_FIELD), _figures(*ICA_FIGURES))
        yield job("scenarios", scenarios, _DATASETS)
        yield job("rqa_figures", judged, _figures(*RQA_FIGURES))
        yield job(
            "papers_claims", fields("statistics") | judged | repeats, ["claims.csv", _SENSITIVITY]
        )
        yield job("papers_report", shown, ["report.html"], templates)

    def presumed_files(self, folder: Path) -> set[str]:
        """Without receipts, the papers' files are known by those that their first jobs leave."""
        root = self.results.root
        if folder not in (root, root / "papers"):
            return super().presumed_files(folder)
        signs = root / _RATES, root / _EXAMPLES, root / "logs" / "ica_figures.log"
        if not any(each.exists() for each in signs):
            return set()
        if folder != root:
            return {Path(file).name for file in [*_DATASETS, _SENSITIVITY]}
        return {"claims.csv", "report.html", *_figures(*ICA_FIGURES, *RQA_FIGURES)}

    def _check(self, papers: Papers) -> None:
        for role, name in papers.model_dump(exclude_none=True).items():
            if name not in self.sweeps:
                raise InputError(f"papers.{role}: there is no experiment '{name}'")
            axes, results = self.sweeps[name].axes, self.tasks[name].points[0].keys()
            if role == "scenarios":
                labels = {axis.name: set(axis.labels or ()) for axis in axes}
                wanted = {"chaos": set(SOURCES), "scenario": set(SCENARIOS), "seed": set()}
                if labels != wanted or not results >= set(_OF_A_SCENARIO):
                    raise InputError(
                        f"papers.scenarios: '{name}' must be an extraction with score_angles, "
                        f"swept over seed and the groups chaos {list(SOURCES)} "
                        f"and scenario {list(SCENARIOS)}"
                    )
            elif role in _REPEATS:
                if [axis.name for axis in axes] != ["seed"] or "statistics" not in results:
                    raise InputError(
                        f"papers.{role}: '{name}' must be a decomposition swept over seed alone"
                    )
            elif axes or not results >= set(_OF_A_FIELD):
                raise InputError(
                    f"papers.{role}: '{name}' must be a whole decomposition, "
                    "with keep_field and no sweep"
                )
