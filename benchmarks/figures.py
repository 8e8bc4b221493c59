"""Each figure is drawn and saved as PNG."""

import numpy as np
import xarray as xr

import chaosep as cs
from benchmarks import inputs
from benchmarks.cases import Trial, case


def saved(*draw):
    return Trial(lambda: [cs.plots.save(each(), inputs.FOLDER / "figure.png") for each in draw])


@case("`plots.recurrence_plot`", "samples", 1000, 10_000)
def recurrence_plot(size):
    x = inputs.series(size)
    return saved(lambda: cs.plots.recurrence_plot(x, embedding=3, delay=2, threshold=0.4))


@case("`plots.measures` and `embedding_choice`", "windows", 20, 500)
def measures(size):
    x = inputs.series(100 * size)
    windows = cs.rqa(x, embedding=3, delay=2, threshold=0.4, window=200)
    choice = cs.choose_embedding(x)
    return saved(lambda: cs.plots.measures(windows), lambda: cs.plots.embedding_choice(choice))


@case("`plots.decomposition` and `extraction`", "cells", 500, 20_000)
def overviews(size):
    result = cs.pca(inputs.climate(100, size).reshape(100, 50, -1), components=4)
    return saved(lambda: cs.plots.decomposition(result), lambda: cs.plots.extraction(result))


@case("`plots.simulation`", "time units", 100, 2000)
def simulation(size):
    field = cs.observe(cs.simulate(cs.LocalCGL(), duration=size))
    return saved(lambda: cs.plots.simulation(field))


@case("`plots.curves` and `maps`", "points", 100, 10_000)
def sweeps(size):
    coords = {"r": np.linspace(3, 4, size // 20), "threshold": np.arange(5), "seed": np.arange(4)}
    values = xr.DataArray(inputs.generator().random((size // 20, 5, 4)), coords)
    variables = dict.fromkeys(["RR", "DET", "L", "LAM"], values) | {"failed": values > 1}
    summary = xr.Dataset(variables, attrs={"kind": "recurrence", "experiment": "sweep"})
    return saved(lambda: cs.plots.curves(summary), lambda: cs.plots.maps(summary))
