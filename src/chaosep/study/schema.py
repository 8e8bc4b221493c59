"""What a study file may say. config/README.md and the JSON Schema are generated from this."""

import re
from typing import Any, ClassVar, Literal, Self, get_args

from pydantic import (
    Field,
    SkipValidation,
    field_validator,
    model_validator,
)

from chaosep.coupled.options import CouplingOptions
from chaosep.decomposition.options import FieldOptions, IcaOptions, PcaOptions, StabilityOptions
from chaosep.diagnosis.options import DiagnoseOptions
from chaosep.errors import InputError
from chaosep.extraction.denoising.options import DenoiseOptions
from chaosep.extraction.options import FEWEST_SAMPLES, Baseline, ExtractOptions, ScoreOptions
from chaosep.parameters import Options, Positive, Seed, suggestion
from chaosep.recurrence.options import NetworkOptions, PlotOptions, RqaOptions
from chaosep.stats.options import StatisticsOptions
from chaosep.study.receipts import DEFAULT_RESULTS
from chaosep.study.sections import DataFile, FigureOptions, NamedSystem, Names, StatedClaim
from chaosep.study.stages import PRESENTING, STAGES
from chaosep.study.sweeps import Range
from chaosep.systems.base import GridField
from chaosep.systems.options import LyapunovSection, MixOptions, ObserveOptions, SimulateOptions

RESERVED_NAMES = ("store", "logs", "benchmarks", "figures", "papers")
_DENOISE = "Apply `denoise` first; `true` will do."
_NAME = re.compile(r"(?!claims\.csv$|report\.html$|README\.md$)\w([\w .+=,()-]{0,98}[\w)])?")


class Experiment(SimulateOptions):
    """One point of an experiment: where its data comes from, and what is done with it."""

    kind: str
    system: NamedSystem | None = Field(default=None, description="The system to simulate.")
    data: DataFile | None = Field(default=None, description="Your own data, in place of a system.")
    duration: Positive | None = Field(  # type: ignore[assignment]
        default=None, description=SimulateOptions.model_fields["duration"].description
    )
    seed: Seed = Field(
        default=0, description="Seed of the simulation, and of sections without one."
    )
    variable: str | None = Field(
        default=None,
        description="Use this variable alone: of a flow or map, as a series, or of a field.",
    )
    observe: ObserveOptions = Field(
        default=ObserveOptions(),
        description="The part of a simulated field that is kept and analysed. "
        "Unless it is given, it adapts to a grid that the default does not suit.",
    )
    keep_field: bool = Field(
        default=False, description="Store the whole field too. Sweeping `observe` does so as well."
    )
    sweep: dict[str, list[Any] | Range | dict[str, list[Any] | Range]] = Field(
        default={}, description="Dotted keys with their values, or named groups of them."
    )
    continuation: str | None = Field(
        default=None,
        description="A swept key or group, along which each point goes on from the one before.",
    )
    lyapunov: LyapunovSection | None = Field(
        default=None,
        description="Also compute the Lyapunov spectrum, from the simulation's end on.",
    )
    measure: Names = Field(
        default=(), description="Your own functions, as `file.py:name` or `package.module:name`."
    )
    measure_seconds: Positive = Field(
        default=0.01, description="Roughly how long one call of them takes, which sizes the jobs."
    )
    skip: Names = Field(
        default=(),
        description="Stages to leave out, with those that need them; or `plot`, `movie`, `report`.",
    )
    figure: FigureOptions = Field(default=FigureOptions(), description="How the figures look.")
    plot: list[str] = Field(default=[], description="The variables to draw, if not the usual ones.")
    claims: dict[str, StatedClaim] = Field(default={}, description="Claims to judge, by their ids.")

    seeded: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def _fill_sections(cls, values: Any) -> Any:
        """A heading alone means the section's defaults. Sections share the experiment's seed."""
        if not isinstance(values, dict):
            return values
        values = {
            key: {} if value is None and key in _SECTIONS else value
            for key, value in values.items()
        }
        values |= {key: {} for key in _SWITCHES if values.get(key) is True}
        methods = (values.get(key) for key in _SKIPPING_GAPS)
        skips_gaps = any(isinstance(each, dict) and each.get("gaps") == "skip" for each in methods)
        if isinstance(data := values.get("data"), dict) and (
            skips_gaps or data.get("gaps") == "skip"
        ):
            for key in {"data", *_SKIPPING_GAPS} & cls.model_fields.keys():  # said once for all
                is_optional = cls.model_fields[key].default is None
                if isinstance(section := values.get(key, None if is_optional else {}), dict):
                    values[key] = {"gaps": "skip", **section}
        for key in cls.seeded:
            section = values.get(key, None if key == "mixture" and "data" in values else {})
            if isinstance(section, dict) and "seed" in values:
                values[key] = {"seed": values["seed"], **section}
            elif section is not None:
                values[key] = section
        return values

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.system is None) == (self.data is None):
            raise ValueError("give either system or data")
        if self.system and self.duration is None:
            raise ValueError("duration is required with a system")
        if given := sorted(self.idle_keys() & self.model_fields_set):
            source = self.system.kind if self.system else "data from a file"
            raise ValueError(f"{given[0]} does not apply to {source}; leave it out")
        names = getattr(self.system, "variables", ())
        if self.variable not in (None, *names):
            raise ValueError(f"variable should be one of {names}")
        is_field = isinstance(self.system, GridField)
        if is_field and len(names) > 1 and not self.variable and self.kind != "simulation":
            raise ValueError(f"variable is required, to say which of {names} is analysed")
        if self.lyapunov and self.noise:
            raise ValueError("lyapunov is of the equation without noise; leave one of them out")
        if self.observe.pool and self.kind != "decomposition":
            raise ValueError("observe.pool gives samples for a decomposition alone")
        return self

    @model_validator(mode="after")
    def _skips_its_own_stages(self) -> Self:
        for name in self.skip:
            own = [*(each.name for each in STAGES.values() if self.kind in each.kinds), *PRESENTING]
            if name not in own:
                raise ValueError(f"skip: '{name}' is not one of {own}; {suggestion(name, own)}")
        return self

    def window(self, system: GridField) -> ObserveOptions:
        return self.observe.suiting(system.x, len(system.shape), self.kind == "simulation")

    def check_size(self, samples: int, channels: int) -> None:
        """Refuse options that data of this shape cannot serve."""

    def open_to_estimates(self) -> dict[str, Any]:
        """The method that would estimate some parameters, with its options; or nothing."""
        return {}

    def idle_keys(self) -> set[str]:
        """The keys that have no meaning for this source of data."""
        if isinstance(self.system, GridField):
            return set() if len(self.system.variables) > 1 else {"variable"}
        simulating = {*SimulateOptions.model_fields, "variable", "continuation", "lyapunov"}
        others = set() if self.system else simulating - {"seed"}
        return {"observe", "keep_field", *others}


class Simulation(Experiment):
    """The system alone: the moments of its whole field or its state, and any defects."""

    kind: Literal["simulation"]


class Decomposition(Experiment):
    """Whitening, PCA and ICA of a field, and the statistics of the result."""

    kind: Literal["decomposition"]
    pca: PcaOptions = Field(default=PcaOptions(), description="Options of `pca`.")
    ica: IcaOptions = Field(default=IcaOptions(), description="Options of `ica`.")
    statistics: StatisticsOptions = Field(
        default=StatisticsOptions(), description="Thresholds and fit ranges."
    )
    stability: StabilityOptions | None = Field(
        default=None, description="Also compute `stability`, with these options."
    )
    controls: bool = Field(default=False, description="Also compute `controls`.")
    with_phase: bool = Field(default=False, description="Decompose the complex field W itself.")

    seeded = ("ica",)

    @model_validator(mode="after")
    def _has_a_phase(self) -> Self:
        if self.with_phase and (self.controls or not (self.system and self.system.is_complex)):
            raise ValueError("with_phase needs a complex field, and no controls")
        return self

    def check_size(self, samples: int, channels: int) -> None:
        for name in "pca", "ica":
            if (getattr(self, name).components or 0) > min(samples, channels):
                raise InputError(
                    f"{name}.components exceeds the {samples} samples or the {channels} channels"
                )

    def open_to_estimates(self) -> dict[str, Any]:
        options = self.ica.model_dump(include=set(FieldOptions.model_fields))
        return {} if self.ica.components else {"ica": options}


class Extraction(Experiment):
    """Blind extraction from mixtures: your own, or those of a source with noise."""

    kind: Literal["extraction"]
    mixture: MixOptions | None = Field(
        default=None, description="Options of `mix`. Without it, `data` holds the mixtures."
    )
    extract: ExtractOptions = Field(default=ExtractOptions(), description="Options of `extract`.")
    score_angles: ScoreOptions | None = Field(
        default=None, description="Also compute every score against the angle, with these options."
    )

    only_angles: bool = Field(
        default=False, description="Compute `score_angles` and extract nothing."
    )
    baseline: Baseline | None = Field(
        default=None,
        description="Use a classical method in place of `extract`, and judge its best component.",
    )

    seeded = ("mixture", "extract")

    @model_validator(mode="after")
    def _can_be_mixed(self) -> Self:
        if isinstance(self.system, GridField):
            raise ValueError("system: the source of an extraction must be a flow or a map")
        if self.only_angles and not (self.score_angles and self.mixture):
            raise ValueError("only_angles needs score_angles and a mixture")
        if self.baseline and not self.mixture:
            raise ValueError("baseline needs a mixture, whose source picks the best component")
        if self.score_angles and self.mixture and self.mixture.channels != 2:
            raise ValueError("score_angles needs mixture.channels to be 2")
        return self

    def check_size(self, samples: int, channels: int) -> None:
        extracts = not (self.baseline or self.only_angles or "extract" in self.skip)
        wanted = 1 if self.extract.components == "auto" else self.extract.components
        if extracts and (samples < FEWEST_SAMPLES or wanted > channels):
            raise InputError(
                f"extract needs {FEWEST_SAMPLES} samples, and a channel for each component"
            )


class Recurrence(Experiment):
    """Recurrence quantification of a series, a trajectory or each point of a field."""

    kind: Literal["recurrence"]
    denoise: DenoiseOptions | None = Field(default=None, description=_DENOISE)
    rqa: RqaOptions = Field(default=RqaOptions(), description="Options of `rqa`.")
    recurrence_network: NetworkOptions | None = Field(
        default=None, description="Also compute `recurrence_network`, with these options."
    )

    @field_validator("rqa", "recurrence_network")
    @classmethod
    def _has_one_series(cls, plot: PlotOptions | None) -> PlotOptions | None:
        if plot and (plot.cross is not None or plot.joint is not None):
            raise ValueError("cross and joint take arrays, so they work in Python only")
        return plot

    def check_size(self, samples: int, channels: int) -> None:
        length = self.rqa.window or samples
        embedding, delay = (max(self.rqa.listed(name)) or 1 for name in ("embedding", "delay"))
        if length > samples:
            raise InputError(f"rqa.window is longer than the {samples} samples")
        if length < (embedding - 1) * delay + 2:
            raise InputError(f"{length} samples are too short for rqa.embedding and rqa.delay")

    def open_to_estimates(self) -> dict[str, Any]:
        options = self.rqa.open_to_estimates()
        return {"rqa": options} if options else {}


class Diagnosis(Experiment):
    """Whether a series or a trajectory is chaotic, with its exponent and its dimension."""

    kind: Literal["diagnosis"]
    denoise: DenoiseOptions | None = Field(default=None, description=_DENOISE)
    diagnose: DiagnoseOptions = Field(
        default=DiagnoseOptions(), description="Options of `diagnose`."
    )

    seeded = ("diagnose",)


class Coupling(Experiment):
    """Whether two columns of a file, or two variables of a flow or map, are coupled."""

    kind: Literal["coupling"]
    pair: Names = Field(default=(), description="The two variables of a system that has more.")
    coupling: CouplingOptions = Field(
        default=CouplingOptions(), description="Options of `coupling`."
    )

    seeded = ("coupling",)

    @model_validator(mode="after")
    def _has_two_series(self) -> Self:
        if isinstance(self.system, GridField) or self.variable:
            raise ValueError("coupling needs two variables of a flow or a map, or two columns")
        if self.data and self.pair:
            raise ValueError("pair is for a system; choose the file's two with data.column")
        names = getattr(self.system, "variables", ())
        chosen = self.pair or names
        if self.system and not len(chosen) == len(set(chosen) & set(names)) == 2:
            raise ValueError(f"pair should be two of {names}")
        return self


AnyExperiment = Simulation | Decomposition | Extraction | Recurrence | Diagnosis | Coupling
EXPERIMENTS: dict[str, type[Experiment]] = {
    get_args(model.model_fields["kind"].annotation)[0]: model for model in get_args(AnyExperiment)
}
_METHODS = {"pca", "ica", "extract", "rqa", "diagnose", "coupling"}
_SKIPPING_GAPS = {*_METHODS, "recurrence_network", "denoise"}
_SECTIONS = {*_METHODS, "observe", "statistics", "mixture", "figure"}
_SWITCHES = ("lyapunov", "denoise", "recurrence_network")  # `true` means their defaults


class Study(Options):
    results: str = Field(
        default=DEFAULT_RESULTS, description="The folder for everything generated."
    )
    # An experiment is complete only with its swept values, so it is validated point by point.
    experiments: dict[str, SkipValidation[AnyExperiment]] = Field(
        min_length=1, description="Experiments by name. Each gets a folder of that name."
    )
    batch_seconds: Positive = Field(
        default=15.0, description="Cheap points share a job until it takes about so long."
    )

    @field_validator("results")
    @classmethod
    def _is_no_pattern(cls, results: str) -> str:
        if not results or set(results) & set("{}"):
            raise ValueError("should be a path without braces, which Snakemake reads as wildcards")
        return results

    @field_validator("experiments")
    @classmethod
    def _names_make_folders(cls, experiments: dict[str, Any]) -> dict[str, Any]:
        taken = set(RESERVED_NAMES)
        for name in experiments:
            if not _NAME.fullmatch(name):
                raise ValueError(
                    f"name {name!r} with letters, digits, spaces and _ . + = , ( ) - only"
                )
            if name.casefold() in taken:
                raise ValueError(f"the folder '{name}' has another use; rename the experiment")
            taken.add(name.casefold())
        return experiments
