"""`chaosep ica`."""

from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import chaosep as cs
from chaosep.cli.analysis import NO_OUTPUTS, Analysis, File
from chaosep.cli.arguments import with_options
from chaosep.cli.outputs import Outputs, wide_table
from chaosep.decomposition.options import IcaOptions
from chaosep.errors import InputError
from chaosep.io.options import ReadOptions

if TYPE_CHECKING:
    import xarray as xr

_MOST_SHARES, _MOST_DRAWN = 12, 6

Exclude = Annotated[
    list[str] | None,
    Parameter(
        help="Subtract these components, such as 0 or 0,3, and write the cleaned channels.",
        group="Method",
        negative_iterable=(),
        allow_leading_hyphen=True,
    ),
]


@with_options(Method=[IcaOptions], Reading=[ReadOptions])
def ica(
    file: File, /, *, exclude: Exclude = None, outputs: Outputs = NO_OUTPUTS, **options: Any
) -> None:
    excluded = _numbers(exclude or [])
    # ICA ignores the order of the samples, so gaps in time are only reported.
    analysis = Analysis(file, outputs, options | {"uneven": True}, IcaOptions)
    with analysis.naming_the_file():
        result = cs.ica(analysis.data, **analysis.options)
        cleaned = cs.reconstruct(result, exclude=excluded, data=analysis.data) if excluded else None
    agreed = cs.agreement(result)
    result = result.assign(agreed.rename(level="agreement_level").data_vars)
    result.attrs["summary"] += f"\n{agreed.attrs['summary']}"
    if cleaned is None:
        written, remark = result, _shares(result)
    else:
        written, remark = _cleaned_file(result, cleaned), _removal(result, excluded, outputs)
    outputs.deliver(
        analysis.recorded(written),
        analysis.summary(result.attrs["summary"], remark),
        _for_json(result),
        lambda: wide_table(result["sources"], "source ") if cleaned is None else _table(cleaned),
        lambda: cs.plots.decomposition(result, _MOST_DRAWN),
    )


def _numbers(typed: list[str]) -> list[int]:
    try:
        return sorted({int(each) for text in typed for each in text.split(",")})
    except ValueError:
        raise InputError(
            f"--exclude takes the numbers of components, such as 0,3, not '{' '.join(typed)}'"
        ) from None


def _shares(result: "xr.Dataset") -> str:
    shares = [f"{share:.1%}" for share in result["variance_share"].values]
    shown = ", ".join(shares[:_MOST_SHARES]) + " …" * (len(shares) > _MOST_SHARES)
    return f"Shares of the variance: {shown}"


def _removal(result: "xr.Dataset", excluded: list[int], outputs: Outputs) -> str:
    share = result["variance_share"].sel(component=excluded).sum().item()
    advice = "" if outputs.output else " Give --output to write the cleaned channels."
    return f"Subtracted the components {excluded}, with {share:.1%} of the variance.{advice}"


def _cleaned_file(result: "xr.Dataset", cleaned: "xr.DataArray") -> "xr.Dataset":
    """With one variable, so that every command reads it as it read the original."""
    return cleaned.to_dataset(name=cleaned.name or "cleaned").assign_attrs(result.attrs)


def _table(cleaned: "xr.DataArray") -> Any:
    from chaosep.io.tables import result_table  # slow to import

    return result_table(cleaned)


def _for_json(result: "xr.Dataset") -> "xr.Dataset":
    names = [
        name for name, each in result.items() if each.dims == ("component",) or name == "reproduced"
    ]
    return result[names].assign(
        components=result.sizes["component"], summary=result.attrs["summary"]
    )
