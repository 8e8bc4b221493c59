"""`chaosep rqa`."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import chaosep as cs
from chaosep.cli.analysis import FORMATS, NO_OUTPUTS, Analysis
from chaosep.cli.arguments import given, with_options
from chaosep.cli.cohort import Cohort, names_several
from chaosep.cli.outputs import Outputs
from chaosep.cli.rqa_series import Selection
from chaosep.cli.rqa_tasks import (
    NUMBER,
    ON_DETERMINISM,
    Distances,
    Intervals,
    Measures,
    Network,
    Significance,
    Task,
)
from chaosep.errors import ChaosepError, InputError
from chaosep.io.names import chosen
from chaosep.io.options import ReadOptions
from chaosep.provenance import provenance, with_lineage
from chaosep.recurrence.options import (
    DistanceOptions,
    NetworkOptions,
    RqaOptions,
    SignificanceOptions,
)
from chaosep.recurrence.variables import NETWORK


def _flag(group: str, words: str) -> Parameter:
    return Parameter(group=group, negative=(), help=words)


Files = Annotated[
    list[Path],
    Parameter(help=f"{FORMATS}. Several files, or a folder, make a cohort.", negative=()),
]
Table = Annotated[
    Path | None, Parameter(group="Cohort", help="A table with a row for each file, to join.")
]
Shared = Annotated[
    bool, Parameter(group="Cohort", help="All files share the estimated embedding, or not.")
]
Against = Annotated[
    str | None, Parameter(group="Cohort", help="The column of the table along the plot's x-axis.")
]
AsksTest = Annotated[bool, _flag("Surrogates", "Test each measure against surrogates.")]
AsksNetwork = Annotated[bool, _flag("Network", "Give the measures of the recurrence network.")]
AsksDistances = Annotated[bool, _flag("Distances", "Give the distances, with no threshold.")]

_EVERY_COLUMN = Selection()
_SELDOM_READ = ("time_step", "DIV", "Vmax", "Ventr", "W", "Wmax", "Wentr", "RTE", "TREND")
_CHOSEN = ("embedding", "delay", "theiler", "threshold", "radius")


@with_options(
    Method=[RqaOptions],
    Surrogates=[SignificanceOptions],
    Network=[NetworkOptions],
    Distances=[DistanceOptions],
    Reading=[ReadOptions],
)
def rqa(
    files: Files,
    /,
    *,
    selection: Selection = _EVERY_COLUMN,
    significance: AsksTest = False,
    network: AsksNetwork = False,
    distances: AsksDistances = False,
    table: Table = None,
    shared: Shared = True,
    against: Against = None,
    outputs: Outputs = NO_OUTPUTS,
    **options: Any,
) -> None:
    is_cohort = bool(len(files) > 1 or table or names_several(files[0]))
    # Intervals of many plots are a part of the measures; those of one get a table with reasons.
    is_many = is_cohort or options.get("window") or _has_lists(options)
    intervals = not is_many and options.pop("intervals", False)
    asked = {
        Significance: significance,
        Intervals: intervals,
        Network: network,
        Distances: distances,
    }
    task = _only_task([each for each, is_asked in asked.items() if is_asked], options)
    selection.check()
    if task is Distances and selection.joint is not None:
        raise InputError("--joint does not go with --distances, since it needs a threshold")
    outputs.check(selection.other_file)
    if not is_cohort:
        _one_file(files[0], task, selection, outputs, options)
    elif task in (Measures, Network):
        _cohort(Cohort(files, table, task, selection, outputs, options), shared, against, outputs)
    else:
        raise InputError(f"--{task.flag} takes one file, not a cohort")


def _has_lists(options: dict[str, Any]) -> bool:
    typed = given(options, RqaOptions)
    return any(isinstance(value, list) for name, value in typed.items() if name != "band")


def _only_task(asked: list[type[Task]], options: dict[str, Any]) -> type[Task]:
    """The task, unless an option was typed that it would ignore."""
    if len(asked) > 1:
        flags = " and ".join(f"--{each.flag}" for each in asked)
        raise InputError(f"{flags} exclude each other; give only one")
    task = asked[0] if asked else Measures
    typed = {name for name, value in options.items() if value is not None}
    for name in sorted(typed - given(options, task.model, ReadOptions).keys()):
        option = f"--{name.replace('_', '-')}"
        if task is not Measures:
            raise InputError(f"{option} does not go with --{task.flag}")
        owner = next(t for t in (Significance, Network, Distances) if name in t.model.model_fields)
        raise InputError(f"{option} needs --{owner.flag}")
    if task is Measures and typed & {"level", "blocks"} and "intervals" not in typed:
        raise InputError("--level and --blocks need --intervals")
    return task


def _cohort(cohort: Cohort, shared: bool, against: str | None, outputs: Outputs) -> None:
    against = against and chosen(against, [*cohort.columns, "file"], [], "column")
    result, remarks = cohort.quantify(shared)
    table = cohort.table(result)
    shown = table.drop(columns=["failed", "reason", *table.filter(like="own_")])
    shown = shown.drop(columns=[name for name in _SELDOM_READ if name in shown])
    text = shown.to_string(index=False, float_format=NUMBER, max_rows=60, na_rep="")
    drawn = [name for name in NETWORK if name in result] or None
    summary = "\n".join([text, *remarks, *([] if drawn else [ON_DETERMINISM])])
    outputs.deliver(
        result, summary, result, lambda: table, lambda: cs.plots.curves(result, drawn, against)
    )
    if failed := int(result["failed"].sum()):
        reasons = [f"  {reason}" for reason in result["reason"].values if reason]
        raise ChaosepError("\n".join([f"{failed} of {len(cohort.files)} files failed:", *reasons]))


def _one_file(
    file: Path, kind: type[Task], selection: Selection, outputs: Outputs, options: dict[str, Any]
) -> None:
    analysis = Analysis(file, outputs, options, kind.model)
    series = selection.series(file, analysis.data, given(options, ReadOptions))
    task = kind(series, analysis.options)
    with analysis.naming_the_file():
        result = task.compute()
    if series.relation:
        result.attrs = with_lineage(result.attrs, [provenance("pair", selection.record())])

    typed = {name.removesuffix("_std") for name in analysis.options}
    estimated = [name for name in _CHOSEN if name in result and name not in typed]
    summary = analysis.summary(
        *series.remarks,
        task.text(result),
        f"Chosen for you: {', '.join(estimated) or 'nothing'}.",
        *task.remarks(result),
    )
    outputs.deliver(
        analysis.recorded(result),
        summary,
        result,
        lambda: task.table(result),
        lambda: task.figure(result),
    )
