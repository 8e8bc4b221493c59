"""`chaosep rqa`."""

from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import chaosep as cs
from chaosep.cli.analysis import NO_OUTPUTS, Analysis, File
from chaosep.cli.arguments import given, with_options
from chaosep.cli.outputs import Outputs
from chaosep.io.options import ReadOptions
from chaosep.recurrence.options import PlotOptions, RqaOptions

if TYPE_CHECKING:
    import xarray as xr

Trajectory = Annotated[
    bool, Parameter(group="Method", negative=(), help="The columns form one state.")
]
_SIDE_BY_SIDE, _MOST_ROWS = 6, 24
_CHOSEN = ("embedding", "delay", "theiler", "threshold")


@with_options(Method=[RqaOptions], Reading=[ReadOptions])
def rqa(
    file: File, /, *, trajectory: Trajectory = False, outputs: Outputs = NO_OUTPUTS, **options: Any
) -> None:
    analysis = Analysis(file, outputs, options, RqaOptions)
    data = _as_one_state(analysis.data) if trajectory else _as_series(analysis.data)
    with analysis.naming_the_file():
        result = cs.rqa(data, **analysis.options)

    def figure() -> Any:
        if result["RR"].dims:
            return cs.plots.measures(result)
        return cs.plots.recurrence_plot(data, **given(options, PlotOptions))

    table = _table(result)
    chosen = ", ".join(name for name in _CHOSEN if name not in analysis.options) or "nothing"
    summary = analysis.summary(_text(table), f"Chosen for you: {chosen}.")
    outputs.deliver(analysis.recorded(result), summary, result, lambda: table, figure)


def _as_series(data: "xr.DataArray") -> "xr.DataArray":
    data = data.squeeze(drop=True)
    return data.rename(variable="channel") if "variable" in data.dims else data


def _as_one_state(data: "xr.DataArray") -> "xr.DataArray":
    return type(data)(data.values.reshape(len(data), -1), data["time"].coords, ["time", "variable"])


def _table(result: "xr.Dataset") -> Any:
    measures = result.drop_dims("length", errors="ignore")
    if measures.dims:
        return measures.to_dataframe().reset_index()
    return measures.expand_dims("row").to_dataframe()


def _text(table: Any) -> str:
    number = "{:.5g}".format
    if len(table) <= _SIDE_BY_SIDE:
        return table.T.to_string(header=False, float_format=number)
    return table.to_string(index=False, float_format=number, max_rows=_MOST_ROWS)
