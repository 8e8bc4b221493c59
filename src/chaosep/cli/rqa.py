"""`chaosep rqa`."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import chaosep as cs
from chaosep.cli.analysis import FORMATS, NO_OUTPUTS, Analysis
from chaosep.cli.arguments import given, with_options
from chaosep.cli.cohort import Cohort, Shaping, names_several
from chaosep.cli.outputs import Outputs
from chaosep.errors import ChaosepError
from chaosep.io.names import chosen
from chaosep.io.options import ReadOptions
from chaosep.recurrence.options import PlotOptions, RqaOptions

if TYPE_CHECKING:
    import xarray as xr

Trajectory = Annotated[
    bool, Parameter(group="Method", negative=(), help="The columns form one state.")
]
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
_NUMBER = "{:.5g}".format
_SELDOM_READ = ("time_step", "DIV", "Vmax", "Ventr", "W", "Wmax", "Wentr", "RTE", "TREND")
_SIDE_BY_SIDE, _MOST_ROWS = 6, 24
_CHOSEN = ("embedding", "delay", "theiler", "threshold")


@with_options(Method=[RqaOptions], Reading=[ReadOptions])
def rqa(
    files: Files,
    /,
    *,
    trajectory: Trajectory = False,
    table: Table = None,
    shared: Shared = True,
    against: Against = None,
    outputs: Outputs = NO_OUTPUTS,
    **options: Any,
) -> None:
    if len(files) == 1 and not (table or names_several(files[0])):
        _one_file(files[0], _as_one_state if trajectory else _as_series, outputs, options)
    else:
        shaped = _as_one_state if trajectory else functools.partial(_as_series, keep_name=True)
        _cohort(Cohort(files, table, shaped, outputs, options), shared, against, outputs)


def _cohort(cohort: Cohort, shared: bool, against: str | None, outputs: Outputs) -> None:
    against = against and chosen(against, [*cohort.columns, "file"], [], "column")
    result, remarks = cohort.quantify(shared)
    table = cohort.table(result)
    shown = table.drop(columns=["failed", "reason", *table.filter(like="own_")])
    shown = shown.drop(columns=[name for name in _SELDOM_READ if name in shown])
    summary = "\n".join(
        [shown.to_string(index=False, float_format=_NUMBER, max_rows=60, na_rep=""), *remarks]
    )
    outputs.deliver(
        result, summary, result, lambda: table, lambda: cs.plots.curves(result, against=against)
    )
    if failed := int(result["failed"].sum()):
        reasons = [f"  {reason}" for reason in result["reason"].values if reason]
        raise ChaosepError("\n".join([f"{failed} of {len(cohort.files)} files failed:", *reasons]))


def _one_file(file: Path, shaped: Shaping, outputs: Outputs, options: dict[str, Any]) -> None:
    analysis = Analysis(file, outputs, options, RqaOptions)
    data = shaped(analysis.data)
    with analysis.naming_the_file():
        result = cs.rqa(data, **analysis.options)

    def figure() -> Any:
        if result["RR"].dims:
            return cs.plots.measures(result)
        return cs.plots.recurrence_plot(data, **given(options, PlotOptions))

    table = _table(result)
    estimated = ", ".join(name for name in _CHOSEN if name not in analysis.options) or "nothing"
    summary = analysis.summary(_text(table), f"Chosen for you: {estimated}.")
    outputs.deliver(analysis.recorded(result), summary, result, lambda: table, figure)


def _as_series(data: "xr.DataArray", keep_name: bool = False) -> "xr.DataArray":
    data = data.squeeze(drop=not keep_name)
    return data.rename(variable="channel") if "variable" in data.dims else data


def _as_one_state(data: "xr.DataArray") -> "xr.DataArray":
    return type(data)(
        data.values.reshape(len(data), -1),
        data["time"].coords,
        ["time", "variable"],
        attrs=data.attrs,
    )


def _table(result: "xr.Dataset") -> Any:
    measures = result.drop_dims("length", errors="ignore")
    if measures.dims:
        return measures.to_dataframe().reset_index()
    return measures.expand_dims("row").to_dataframe()


def _text(table: Any) -> str:
    if len(table) <= _SIDE_BY_SIDE:
        return table.T.to_string(header=False, float_format=_NUMBER)
    return table.to_string(index=False, float_format=_NUMBER, max_rows=_MOST_ROWS)
