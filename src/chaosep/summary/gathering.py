"""Join the results of many points into one dataset, and that into a tidy table."""

from collections.abc import Hashable, Sequence

import pandas as pd
import xarray as xr

from chaosep.cohorts.variables import FILE
from chaosep.io.bundles import STACKED

Stack = tuple[list[int], xr.Dataset]  # results along STACKED, and the numbers of their points

_HISTOGRAMS = ("length", "line_length")
_SAME_STEP = 1.01
_LONGEST_IN_TABLE = 20  # of the dimensions of a user's measure


def gathered(stacks: list[Stack], count: int, is_cohort: bool) -> xr.Dataset:
    """All `count` points along STACKED, with NaN for those that no stack has."""
    stacks = sorted((each for each in stacks if each[1].data_vars), key=lambda each: each[0][0])
    if not stacks:
        return xr.Dataset()
    parts = [stack for _, stack in stacks]
    parts = _comparable(parts) if is_cohort else parts
    parts = [
        part.reset_coords(drop=True).assign_coords({STACKED: points})
        for part, (points, _) in zip(parts, stacks, strict=True)
    ]
    whole = xr.concat(parts, STACKED, data_vars="all", join="outer")
    return whole.reindex({STACKED: range(count)}).drop_vars(STACKED).drop_encoding()


def _comparable(parts: list[xr.Dataset]) -> list[xr.Dataset]:
    """Files have clocks of their own, so windows go by their first samples."""
    has_channels = any("channel" in part.dims for part in parts)

    def aligned(part: xr.Dataset) -> xr.Dataset:
        if "start" in part.coords and "RR" in part:
            start = part["start"].isel({STACKED: 0}, missing_dims="ignore").variable
            part = part.assign_coords(start=start).swap_dims({start.dims[0]: "start"})
        if has_channels and "channel" not in part.dims:
            part = part.expand_dims(channel=[""], axis=1)
        return part.rename(length="line_length") if "length" in part.dims else part

    return [aligned(part) for part in parts]


def as_table(summary: xr.Dataset, swept: Sequence[Hashable]) -> pd.DataFrame:
    """One row for each combination of the dimensions, with the coordinates first."""
    own = [dim for dim in summary.dims if dim not in swept]
    of_ours = {dim for each in summary.values() if "measure" not in each.attrs for dim in each.dims}
    is_long = [dim not in of_ours and summary.sizes[dim] > _LONGEST_IN_TABLE for dim in own]
    left_out = [dim for dim, long in zip(own, is_long, strict=True) if long or dim in _HISTOGRAMS]
    summary, own = summary.drop_dims(left_out), [dim for dim in own if dim not in left_out]

    order = [*swept, *own]
    table = summary.to_dataframe(order) if order else summary.expand_dims("row").to_dataframe()
    table = table.reset_index(drop=not order)
    if FILE in swept and own:
        table = _without_padding(table, summary, list(swept), own)
    coordinates = [name for name in summary.coords if name not in order]
    return table[[*order, *coordinates, *summary.data_vars]]


def _without_padding(
    table: pd.DataFrame, summary: xr.Dataset, swept: list[Hashable], own: list[Hashable]
) -> pd.DataFrame:
    """A file has rows for its own channels and windows alone; a failed one has a single row."""
    widest = max(each.ndim for each in summary.values())
    is_real = (
        table[[name for name, each in summary.items() if each.ndim == widest]].notna().any(axis=1)
    )
    is_empty = ~is_real.groupby([table[dim] for dim in swept]).transform("any")
    table = table.astype(dict.fromkeys(own, object))
    table.loc[is_empty, own] = None
    return table[is_real | (is_empty & ~table.duplicated(swept))]


def sampling_notes(summary: xr.Dataset) -> list[str]:
    """Delays and line lengths count samples, so they compare only at one rate."""
    steps = summary.get("time_step") if FILE in summary.dims else None
    if steps is None or not steps.max() > _SAME_STEP * steps.min():
        return []
    ends = f"{float(steps.min()):g} to {float(steps.max()):g}"
    return [f"the files' time steps range from {ends}, and the measures count samples"]
