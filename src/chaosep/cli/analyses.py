"""`chaosep ica`, `rqa` and `extract`: read a file, call the library, deliver the result."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import chaosep as cs
from chaosep.cli.arguments import given, with_options
from chaosep.cli.outputs import Outputs, wide_table
from chaosep.decomposition.options import IcaOptions
from chaosep.errors import InputError
from chaosep.extraction.options import ExtractOptions
from chaosep.io.options import ReadOptions
from chaosep.parameters import Options
from chaosep.provenance import provenance, with_lineage
from chaosep.recurrence.options import PlotOptions, RqaOptions

if TYPE_CHECKING:
    import xarray as xr

File = Annotated[Path, Parameter(help="netCDF, text, .xlsx, .npy, .mat or .wav.")]
_NO_OUTPUTS = Outputs()
_MOST_ROWS = 24


@with_options(Method=[IcaOptions], Reading=[ReadOptions])
def ica(file: File, /, *, outputs: Outputs = _NO_OUTPUTS, **options: Any) -> None:
    data, result = _analyse(
        file, outputs, options, IcaOptions, lambda data, **own: cs.ica(data, **own)
    )
    numbers = _per_component(result).assign(
        steps=result.attrs["steps"], residual=result.attrs["residual"]
    )
    shares = ", ".join(f"{share:.0%}" for share in result["variance_share"].values[:_MOST_ROWS])
    summary = (
        f"Read {data.attrs['reading']}\n{result.attrs['summary']}\nShares of the variance: {shares}"
    )
    summary += " …" * (result.sizes["component"] > _MOST_ROWS)
    outputs.deliver(
        result,
        summary,
        numbers,
        lambda: wide_table(result["sources"], "source "),
        lambda: cs.plots.decomposition(result, 6),
    )


@with_options(Method=[ExtractOptions], Reading=[ReadOptions])
def extract(file: File, /, *, outputs: Outputs = _NO_OUTPUTS, **options: Any) -> None:
    data, result = _analyse(
        file, outputs, options, ExtractOptions, lambda data, **own: cs.extract(data, **own)
    )
    summary = f"Read {data.attrs['reading']}\n{result.attrs['summary']}"
    numbers = _per_component(result).assign(unmixing=result["unmixing"])
    outputs.deliver(
        result,
        summary,
        numbers,
        lambda: wide_table(result["sources"], "source "),
        lambda: cs.plots.extraction(result, 6),
    )


@with_options(Method=[RqaOptions], Reading=[ReadOptions])
def rqa(
    file: File,
    /,
    *,
    trajectory: Annotated[
        bool, Parameter(group="Method", negative=(), help="The columns form one state.")
    ] = False,
    outputs: Outputs = _NO_OUTPUTS,
    **options: Any,
) -> None:
    def shaped(data: "xr.DataArray") -> "xr.DataArray":
        data = data.squeeze(drop=True) if data.size == len(data) else data
        if trajectory and data.ndim > 1:
            return (
                data.stack(variable=data.dims[1:], create_index=False)
                if data.ndim > 2
                else data.rename({data.dims[1]: "variable"})
            )
        return data.rename(variable="channel") if "variable" in data.dims else data

    data, result = _analyse(
        file, outputs, options, RqaOptions, lambda data, **own: cs.rqa(shaped(data), **own)
    )
    measures = result.drop_dims("length", errors="ignore")

    def table() -> Any:
        return (
            measures.to_dataframe().reset_index()
            if measures.dims
            else measures.expand_dims("row").to_dataframe()
        )

    def figure() -> Any:
        if result["RR"].dims:
            return cs.plots.measures(result)
        own = {
            name: value
            for name, value in given(options, RqaOptions).items()
            if name in PlotOptions.model_fields
        }
        return cs.plots.recurrence_plot(shaped(data), **own)

    rows = table()
    few = len(rows) <= 6
    shown = (rows.T if few else rows).to_string(
        header=not few,
        index=few,
        float_format="{:.5g}".format,
        max_rows=None if few else _MOST_ROWS,
    )
    chosen = [
        name for name in ("embedding", "delay", "theiler", "threshold") if options.get(name) is None
    ]
    summary = f"Read {data.attrs['reading']}\n{shown}"
    summary += f"\nNot given, so chosen for you: {', '.join(chosen)}." * bool(chosen)
    outputs.deliver(result, summary, result, table, figure)


def _analyse(
    file: Path,
    outputs: Outputs,
    options: dict[str, Any],
    model: type[Options],
    method: Callable[..., "xr.Dataset"],
) -> tuple["xr.DataArray", "xr.Dataset"]:
    own, reading = given(options, model), given(options, ReadOptions)
    model(**own)  # a mistake shows before a large file is read
    outputs.check(file)
    data = cs.read(file, **reading).load()
    try:
        result = method(data, **own)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    result.attrs = with_lineage(result.attrs, [provenance("read", {"path": str(file), **reading})])
    return data, result


def _per_component(result: "xr.Dataset") -> "xr.Dataset":
    return result[[name for name in result.data_vars if result[name].dims == ("component",)]]
