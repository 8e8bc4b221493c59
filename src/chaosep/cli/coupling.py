"""`chaosep coupling`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import chaosep as cs
from chaosep.cli.analysis import FORMATS, NO_OUTPUTS, Analysis
from chaosep.cli.arguments import with_options
from chaosep.cli.outputs import Outputs
from chaosep.coupled.options import CouplingOptions
from chaosep.coupled.variables import COUPLING
from chaosep.errors import InputError
from chaosep.io.options import ReadOptions
from chaosep.provenance import provenance, with_lineage

if TYPE_CHECKING:
    import xarray as xr

First = Annotated[Path, Parameter(help=f"{FORMATS}. Alone, it holds both series.")]
Second = Annotated[
    Path | None,
    Parameter(help="A file with the second series. Give --column once for both, or once for each."),
]


@with_options(Method=[CouplingOptions], Reading=[ReadOptions])
def coupling(
    file: First, other: Second = None, /, *, outputs: Outputs = NO_OUTPUTS, **options: Any
) -> None:
    if other is None:
        result, summary = _one_file(file, outputs, options)
    else:
        result, summary = _two_files(file, other, outputs, options)
    outputs.deliver(
        result,
        summary,
        result[[*COUPLING, "source"]].assign(summary=result.attrs["summary"]),
        lambda: result["profile"].to_dataframe().reset_index(),
        lambda: cs.plots.coupling(result),
    )


def _one_file(file: Path, outputs: Outputs, options: dict[str, Any]) -> tuple["xr.Dataset", str]:
    analysis = Analysis(file, outputs, options, CouplingOptions)
    with analysis.naming_the_file():
        _require_columns(analysis.data, 2, "choose two with --column, or give a second file")
        result = cs.coupling(_with_names(analysis.data), **analysis.options)
    return analysis.recorded(result), analysis.summary(result.attrs["summary"])


def _two_files(
    file: Path, other: Path, outputs: Outputs, options: dict[str, Any]
) -> tuple["xr.Dataset", str]:
    columns = options.get("column") or []
    wanted = [columns[:1], columns[1:]] if len(columns) == 2 else [columns, columns]
    first, second = analyses = [
        Analysis(path, outputs, options | {"column": column}, CouplingOptions)
        for path, column in zip((file, other), wanted, strict=True)
    ]
    for analysis in analyses:
        with analysis.naming_the_file():
            _require_columns(analysis.data, 1, "of two files, each gives one: choose with --column")

    names = [_name(each.data) for each in analyses]
    if names[0] == names[1] or not all(names):
        names = [path.stem if file.stem != other.stem else str(path) for path in (file, other)]
    x, y = (each.data.rename(name) for each, name in zip(analyses, names, strict=True))
    try:
        result = cs.coupling(x, y, **first.options)
    except InputError as error:
        raise InputError(f"{file} and {other}: {error}") from None
    reading = provenance("read_second", {"path": str(other), "column": wanted[1]})
    result = result.assign_attrs(with_lineage(result.attrs, [reading]))
    return first.recorded(result), first.summary(second.summary(result.attrs["summary"]))


def _require_columns(data: "xr.DataArray", count: int, remedy: str) -> None:
    if (found := data.size // len(data)) != count:
        raise InputError(
            f"there {'is 1 column' if found == 1 else f'are {found} columns'} of numbers; {remedy}"
        )


def _with_names(data: "xr.DataArray") -> "xr.DataArray":
    """Columns without a name count from 1, as --column does."""
    dim = data.dims[-1]
    labels = data[dim].values if dim in data.coords else range(1, data.sizes[dim] + 1)
    return data.assign_coords(
        {dim: [f"column {k}" if str(k).isdigit() else str(k) for k in labels]}
    )


def _name(data: "xr.DataArray") -> str:
    """Of the only column; empty if it has just a number."""
    name = str(data.name or (data[data.dims[1]].item() if data.ndim > 1 else ""))
    return "" if name.isdigit() else name
