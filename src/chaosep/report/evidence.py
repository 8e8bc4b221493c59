"""Pictures of what lies behind a summary's numbers: sample points, and fits over their data."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from chaosep.intake.series import time_first
from chaosep.jobs.calling import read_file, require_unchanged
from chaosep.labelled import Data
from chaosep.plots import chaos, fitted, sweeps
from chaosep.plots.style import label_of
from chaosep.report.experiment import Experiment
from chaosep.summary.claims import claimed_values, claims_section, log_log_line

Captioned = tuple[Figure, str]

_SAMPLE_POINTS = 3
_MOST_STATES = 1000  # more would blur the lines of a recurrence plot
_OVERVIEW_CAPTIONS = {
    "simulation": "The simulation: its start, or three snapshots of a plane.",
    "decomposition": "Some basis vectors, each beside the start of its source.",
    "extraction": "The extracted source, and its weight in each channel.",
    "diagnosis": "The evidence for the verdict.",
    "coupling": "The evidence for coupling, and for its direction.",
}


def sample_rows(experiment: Experiment) -> list[int]:
    """The first, a middle and the last of the points that worked."""
    rows = experiment.working_rows
    places = np.linspace(0, len(rows) - 1, min(len(rows), _SAMPLE_POINTS)).astype(int)
    return [rows[place] for place in places]


def of_point(experiment: Experiment, row: int, file: dict[str, Any] | None) -> Iterator[Captioned]:
    points = experiment.points
    if figure := experiment.overview(row):
        yield figure, _OVERVIEW_CAPTIONS[experiment.settings["kind"]]
    if points.has(row, "lyapunov"):
        spectrum = points.in_row(row, "lyapunov")
        yield chaos.lyapunov(spectrum), spectrum.attrs["summary"]
    if points.has(row, "statistics"):
        figure = fitted.fits(points.in_row(row, "statistics"), points.in_row(row, "ica"))
        yield figure, "Each fit over its data. A line spans the range of a fit that holds."
    if points.has(row, "angles"):
        angles = points.in_row(row, "angles")
        curves = angles[[name for name, each in angles.items() if each.dims == ("angle",)]]
        yield _each_variable(curves), "Each score against the angle."
    if points.has(row, "rqa"):
        data: Data
        if points.has(row, "denoised"):
            data = points.in_row(row, "denoised")
        elif file:
            data = read_file(file)
            require_unchanged(file)
        else:
            data = points.in_row(row, "series" if points.has(row, "series") else "observed")
        yield _recurrence_plot(time_first(data), points.in_row(row, "rqa"))
    if points.has(row, "network"):
        from chaosep.plots.networks import network  # which needs Numba

        yield network(points.in_row(row, "network")), "The nodes of the recurrence network."
    for measure in {each.attrs.get("measure"): None for each in experiment.summary.values()}:
        if measure and points.has(row, measure):
            found = points.in_row(row, measure)
            if curves := found[[name for name, each in found.items() if each.ndim]]:
                yield _each_variable(curves), f"What {measure} returned."


def _each_variable(dataset: xr.Dataset) -> Figure:
    as_summary = dataset.assign(failed=False).assign_attrs(kind="simulation", experiment="")
    return sweeps.values(as_summary, list(map(str, dataset))[:9])


def _recurrence_plot(data: xr.DataArray, result: xr.Dataset) -> Captioned:
    """Of the first channel, under the first of any listed options."""
    from chaosep.plots.recurrence import recurrence_plot  # which needs Numba

    given = json.loads(result.attrs["parameters"])["rqa"]
    result = result.isel(dict.fromkeys(result.dims, 0))
    options = {name: result[name].item() for name in ("embedding", "delay", "threshold")}
    options |= {"norm": np.ravel(given["norm"])[0].item(), "state_dim": given["state_dim"]}
    options |= {name: given[name] for name in ("convention", "gaps", "standardise")}
    batch = [dim for dim in data.dims[1:] if dim != (given["state_dim"] or "variable")]
    samples = min(len(data), _MOST_STATES + (options["embedding"] - 1) * options["delay"])
    figure = recurrence_plot(data.isel(dict.fromkeys(batch, 0))[:samples], **options)
    part = (
        f"the first {samples:,} of {len(data):,} samples" if samples < len(data) else "the record"
    )
    channel = f", for the first {batch[0]}" if batch else ""
    mean = " The threshold is the mean of the states' own." if given["neighbours"] else ""
    return figure, f"The recurrence plot of {part}{channel}.{mean}"


def of_claims(summary: xr.Dataset) -> Iterator[Captioned]:
    for name, fields in claims_section(summary).items():
        values = claimed_values(summary, name)
        if fields["against"]:
            x, y, line = log_log_line(values, summary[fields["against"]])
            if np.isfinite(line).all():
                subject = " / ".join(
                    label_of(summary[fields[key]]) for key in ("of", "over") if fields[key]
                )
                labels = label_of(summary[fields["against"]]), subject
                yield fitted.power_law(x, y, line, labels), f"The fit for: {fields['claim']}"
