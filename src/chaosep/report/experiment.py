"""A finished experiment, and the figures of its folder."""

import json
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from chaosep.io.netcdf import load
from chaosep.plots import chaos, extracted, overviews, sweeps
from chaosep.study.points import Points

_OVERVIEWS = {"ica": overviews.decomposition, "extracted": extracted.extraction}
_SIMULATIONS = {"series": overviews.simulation, "observed": overviews.simulation}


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
        """The basis vectors, the extracted source or the simulation of a point."""
        for result, draw in (
            _SIMULATIONS if self.settings["kind"] == "simulation" else _OVERVIEWS
        ).items():
            if self.points.has(row, result):
                return draw(self.points.in_row(row, result))
        return None
