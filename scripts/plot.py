"""Draw one of an experiment's own figures."""

import json
from pathlib import Path

from chaosep.io.netcdf import load
from chaosep.plots import overviews, sweeps
from chaosep.plots.style import save
from chaosep.study.jobs import logged
from chaosep.study.points import open_point

with logged(snakemake):
    folder, summary = Path(snakemake.input.summary).parent, load(snakemake.input.summary)
    experiment = json.loads(summary.attrs["parameters"])["experiment"]
    kind, chosen = experiment["kind"], experiment["plot"]
    if snakemake.wildcards.figure != "overview":
        figure = getattr(sweeps, snakemake.wildcards.figure)(summary, chosen)
    elif kind == "simulation" and "system" in experiment and not summary["failed"].any():
        name = "series" if "state_mean" in summary else "observed"
        figure = overviews.simulation(open_point(folder, name))
    elif not summary.data_vars.keys() & {"p_value", "components"}:
        figure = sweeps.values(summary, chosen)
    elif kind == "decomposition":
        figure = overviews.decomposition(open_point(folder, "ica"))
    else:
        figure = overviews.extraction(open_point(folder, "extracted"))
    save(figure, *snakemake.output)
