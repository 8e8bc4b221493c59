"""Every stage, declared once, in the order in which data flows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from chaosep.cohorts.variables import PER_FILE
from chaosep.coupled.variables import COUPLING
from chaosep.decomposition.options import FieldOptions
from chaosep.diagnosis.variables import DIAGNOSIS
from chaosep.extraction.variables import EVALUATION
from chaosep.recurrence.variables import (
    BANDED,
    BOUNDS,
    HISTOGRAMS,
    MEASURES,
    NETWORK,
    PARAMETERS,
    SKIPPED,
)
from chaosep.stats.variables import STATISTICS, SURVEY
from chaosep.study import costs
from chaosep.study.costs import Cost, Shape
from chaosep.systems.variables import LYAPUNOV


@dataclass(frozen=True)
class Stage:
    """A rule's work on one point: `function(*needs, **uses, **options)` gives the dataset `result`.

    `needs` and `uses` name earlier results; `data` is the simulation or file, or the latest result
    that `becomes_data`. A point has the stage if it has all that the stage needs, and options.
    """

    name: str
    result: str
    function: str
    kinds: tuple[str, ...] = ()  # of the experiments that have it; none if tasks.py places it
    options: Callable[[Any], dict[str, Any] | None] = lambda point: {}
    needs: tuple[str, ...] = ("data",)
    uses: tuple[str, ...] = ()
    cost: Callable[[Any, Shape], Cost] = costs.few_numbers
    variables: dict[str, str] = field(default_factory=dict)  # that the summary takes from it
    becomes_data: bool = False
    is_threaded: bool = False  # its result does not depend on the number of threads


def _section(name: str) -> Callable[[Any], dict[str, Any] | None]:
    return lambda point: (section := getattr(point, name)) and section.model_dump(mode="json")


_STAGES = [
    Stage("simulate", "series", "chaosep.systems.recording:record", needs=()),
    Stage("observe", "observed", "chaosep.systems.recording:observe_stored", needs=("field",)),
    Stage("estimate", "estimates", "chaosep.cohorts.estimates:estimate", variables=PER_FILE),
    Stage("share", "shared", "chaosep.cohorts.estimates:share", needs=()),
    Stage("lyapunov", "lyapunov", "chaosep.systems.lyapunov:lyapunov_after", variables=LYAPUNOV),
    Stage("flow_maxima", "flow_maxima", "chaosep.systems.maxima:maxima_after"),
    Stage("survey", "survey", "chaosep.stats.survey:survey", ("simulation",), variables=SURVEY),
    Stage(
        "pool",
        "pooled",
        "chaosep.systems.observation:pooled",
        ("decomposition",),
        options=lambda point: {} if point.observe.pool else None,
        cost=costs.like_the_data,
        becomes_data=True,
    ),
    Stage(
        "complex_field",
        "complex",
        "chaosep.systems.recording:complex_field",
        ("decomposition",),
        options=lambda point: {} if point.with_phase else None,
        cost=costs.like_the_data,
        becomes_data=True,
    ),
    Stage(
        "whiten",
        "whiten",
        "chaosep.decomposition.whitening:whiten",
        ("decomposition",),
        options=lambda point: point.ica.model_dump(include=set(FieldOptions.model_fields)),
        cost=costs.whitening,
    ),
    Stage(
        "pca",
        "pca",
        "chaosep.decomposition.principal:pca",
        ("decomposition",),
        options=_section("pca"),
        cost=costs.whitening,
    ),
    Stage(
        "ica",
        "ica",
        "chaosep.decomposition.ica:ica",
        ("decomposition",),
        options=_section("ica"),
        uses=("shared",),
        cost=costs.ica,
    ),
    Stage(
        "stability",
        "stability",
        "chaosep.decomposition.stability:stability",
        ("decomposition",),
        options=_section("stability"),
        needs=("ica",),
        cost=costs.stability,
    ),
    Stage(
        "controls",
        "controls",
        "chaosep.decomposition.controls:controls",
        ("decomposition",),
        options=lambda point: {"seed": point.seed} if point.controls else None,
        needs=("ica",),
        cost=costs.controls,
    ),
    Stage(
        "statistics",
        "statistics",
        "chaosep.stats.decomposed:statistics",
        ("decomposition",),
        options=_section("statistics"),
        needs=("data", "ica"),
        uses=("whiten", "pca", "stability", "controls"),
        cost=costs.statistics,
        variables=STATISTICS,
    ),
    Stage(
        "mix",
        "mixture",
        "chaosep.systems.mixing:mix",
        ("extraction",),
        options=_section("mixture"),
        cost=costs.mixing,
        becomes_data=True,
    ),
    Stage(
        "extract",
        "extracted",
        "chaosep.extraction.extract:extract",
        ("extraction",),
        options=lambda point: (
            None if point.baseline or point.only_angles else point.extract.model_dump(mode="json")
        ),
        cost=costs.extraction,
        is_threaded=True,
    ),
    Stage(
        "baseline",
        "extracted",
        "chaosep.extraction.baselines:baseline",
        ("extraction",),
        options=lambda p: p.baseline and {"method": p.baseline, "seed": p.extract.seed},
        cost=costs.baseline,
    ),
    Stage(
        "score_angles",
        "angles",
        "chaosep.extraction.search:score_angles",
        ("extraction",),
        options=_section("score_angles"),
        cost=costs.angles,
        is_threaded=True,
    ),
    Stage(
        "evaluate",
        "evaluation",
        "chaosep.extraction.quality:evaluate",
        ("extraction",),
        needs=(),
        uses=("mixture", "extracted", "angles"),
        variables=EVALUATION,
    ),
    Stage(
        "denoise",
        "denoised",
        "chaosep.extraction.denoising.staged:denoised",
        ("recurrence", "diagnosis"),
        options=_section("denoise"),
        cost=costs.denoising,
        becomes_data=True,
    ),
    Stage(
        "rqa",
        "rqa",
        "chaosep.recurrence.analysis:rqa",
        ("recurrence",),
        options=_section("rqa"),
        uses=("shared",),
        cost=costs.recurrence,
        variables=MEASURES | BANDED | BOUNDS | PARAMETERS | HISTOGRAMS | SKIPPED,
        is_threaded=True,
    ),
    Stage(
        "recurrence_network",
        "network",
        "chaosep.recurrence.network:recurrence_network",
        ("recurrence",),
        options=_section("recurrence_network"),
        cost=costs.network,
        variables=NETWORK,
        is_threaded=True,
    ),
    Stage(
        "diagnose",
        "diagnosis",
        "chaosep.diagnosis.analysis:diagnose",
        ("diagnosis",),
        options=_section("diagnose"),
        cost=costs.diagnosis,
        variables=DIAGNOSIS,
    ),
    Stage(
        "coupling",
        "coupling",
        "chaosep.coupled.staged:coupling_of",
        ("coupling",),
        options=lambda point: point.coupling.model_dump(mode="json") | {"pair": point.pair},
        cost=costs.diagnosis,
        variables=COUPLING,
    ),
    Stage("measure", "measure", "chaosep.jobs.measuring:measured", needs=()),
]
STAGES = {stage.name: stage for stage in _STAGES}
PRESENTING = ("plot", "movie", "report")  # may be skipped like a stage
