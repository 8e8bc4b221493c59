"""A finished experiment, and the figures of its folder."""

import json
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
from matplotlib.figure import Figure

from chaosep.io.netcdf import load
from chaosep.plots import chaos, sweeps
from chaosep.study.points import Points

# The plot of each result that can stand for a point. Some need Numba, so each loads when used.
_OVERVIEWS = {
    "ica": "overviews:decomposition",
    "extracted": "extracted:extraction",
    "diagnosis": "diagnosed:diagnosis",
    "coupling": "coupled:coupling",
}
_SIMULATIONS = dict.fromkeys(("series", "observed"), "overviews:simulation")


class Experiment:
    def __init__(self, folder: Path) -> None:
        self.folder, self.summary, self.points = folder, load(folder / "summary.nc"), Points(folder)
        self.settings = json.loads(self.summary.attrs["parameters"])["experiment"]
        self.working_rows = np.flatnonzero(~self.summary["failed"].values).tolist()

    def figure(self, name: str) -> Figure:
        """`curves`, `maps`, `bifurcation` or `overview`."""
        if name == "bifurcation":
            return chaos.bifurcation(self.folder)
        chosen = self.settings["plot"]
        if name != "overview":
            return getattr(sweeps, name)(self.summary, chosen)
        shown = None if chosen or not self.working_rows else self.overview(self.working_rows[0])
        return shown or sweeps.values(self.summary, chosen)

    def overview(self, row: int) -> Figure | None:
        """The picture of a point's main result, if it has one."""
        for result, draw in (
            _SIMULATIONS if self.settings["kind"] == "simulation" else _OVERVIEWS
        ).items():
            if self.points.has(row, result):
                return resolve_name(f"chaosep.plots.{draw}")(self.points.in_row(row, result))
        return None
