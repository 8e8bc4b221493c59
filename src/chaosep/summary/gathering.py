"""Join the results of many points into one dataset, and that into a tidy table."""

from collections.abc import Hashable, Sequence

import pandas as pd
import xarray as xr

from chaosep.cohorts.variables import FILE
from chaosep.io.bundles import STACKED

Stack = tuple[list[int], xr.Dataset]  # results along STACKED, and the numbers of their points

_CURVES = ("length", "line_length", "index")  # too long for a table
_SAME_STEP = 1.01


def gathered(stacks: list[Stack], count: int, is_cohort: bool) -> xr.Dataset:
    """All `count` points along STACKED, with NaN for those that no stack has."""
    stacks = sorted((each for each in stacks if each[1].data_vars), key=lambda each: each[0][0])
    if not stacks:
        return xr.Dataset()
    parts = [stack.assign_coords({STACKED: points}) for points, stack in stacks]
    parts = [part.reset_coords(drop=True) for part in (_comparable(parts) if is_cohort else parts)]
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
            name = part["channel"].values.item() if "channel" in part.coords else ""
            part = part.drop_vars("channel", errors="ignore").expand_dims(channel=[name], axis=1)
        return part.rename(length="line_length") if "length" in part.dims else part

    if has_channels:  # files of one channel may each name theirs otherwise
        parts = [part.isel({STACKED: [k]}) for part in parts for k in range(part.sizes[STACKED])]
    return [aligned(part) for part in parts]


def as_table(summary: xr.Dataset, swept: Sequence[Hashable]) -> pd.DataFrame:
    """One row for each combination of the dimensions, with the coordinates first."""
    own = [dim for dim in summary.dims if dim not in swept]
    of_ours = {dim for each in summary.values() if "measure" not in each.attrs for dim in each.dims}
    left_out = [dim for dim in own if dim not in of_ours or dim in _CURVES]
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
    telling = (
        ["RR"] if "RR" in summary else [n for n, each in summary.items() if each.ndim == widest]
    )
    is_real = table[telling].notna().any(axis=1)
    is_empty = ~is_real.groupby([table[dim] for dim in swept]).transform("any")
    table = table.astype(dict.fromkeys(own, object))
    table.loc[is_empty, own] = float("nan")
    return table[is_real | (is_empty & ~table.duplicated(swept))]


def cohort_notes(summary: xr.Dataset) -> list[str]:
    """What stands in the way of comparing the rows."""
    if FILE not in summary.dims or "time_step" not in summary:
        return []
    notes, working = (
        [],
        summary.isel({FILE: ~summary["failed"].all(set(summary["failed"].dims) - {FILE}).values}),
    )
    if working.sizes[FILE] and (steps := working["time_step"]).max() > _SAME_STEP * steps.min():
        ends = f"{float(steps.min()):g} to {float(steps.max()):g}"
        notes.append(f"the files' time steps range from {ends}, and the measures count samples")
    if "RR" not in summary:
        return notes
    rates = working["RR"]
    if "channel" in rates.dims:
        present = rates.notnull().any(set(rates.dims) - {FILE, "channel"})
        if rare := rates["channel"].values[~present.all(FILE).values].tolist():
            notes.append(f"not every file has the channels {', '.join(map(str, rare[:8]))}")
    if flat := rates[FILE].values[(rates == 1).any(set(rates.dims) - {FILE}).values].tolist():
        notes.append(f"all states recur in some of {', '.join(flat[:8])}; is a channel flat?")
    return notes
