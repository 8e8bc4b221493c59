"""Picard gets white data, and the same start and tolerance; our time includes whitening again."""

import numpy as np
import picard
import xarray as xr
from scipy.optimize import curve_fit
from sklearn.decomposition import PCA

import chaosep as cs
from benchmarks import inputs
from benchmarks.cases import Trial, case, close

TOL = 1e-6
PICARD = {"ortho": False, "extended": True, "tol": TOL, "max_iter": 2000}


def log_likelihood(unmixing, white):
    """Per sample and component, with each density's normalising constant."""
    y = white @ unmixing.T
    tanh, grid = np.tanh(y), np.linspace(-12, 12, 2401)
    signs = np.sign((1 - tanh**2).mean(0) * (y**2).mean(0) - (tanh * y).mean(0))
    norms = [np.trapezoid(np.exp(-(grid**2) / 2) * np.cosh(grid) ** -k, grid) for k in signs]
    log_cosh = np.logaddexp(y, -y).mean(0) - np.log(2)
    losses = (y**2).mean(0) / 2 + signs * log_cosh + np.log(norms)
    return (np.linalg.slogdet(unmixing)[1] - losses.sum()) / len(signs)


def against_picard(data):
    white = np.ascontiguousarray(cs.whiten(data).sources.values)
    rows = np.ascontiguousarray(white.T)

    def agree(ours, theirs):
        assert log_likelihood(ours.unmixing.values, white) > log_likelihood(theirs, white) - 1e-3

    def peer():
        return picard.picard(rows, w_init=np.eye(len(rows)), whiten=False, **PICARD)[1]

    return Trial(lambda: cs.ica(white, tol=TOL), {"Picard": peer}, agree)


def same_sources(ours, theirs):
    count = theirs.shape[1]
    correlations = np.corrcoef(ours.sources.values.T, theirs.T)[:count, count:]
    assert np.abs(correlations).max(axis=1).min() > 0.999


@case("`ica`, local field, 128 points", "samples", 5000, 20_000)
def local_field(size):
    return against_picard(inputs.field(size))


@case("`ica`, nonlocal field, 128 points", "samples", 5000, 20_000)
def nonlocal_field(size):
    return against_picard(inputs.field(size, cs.NonlocalCGL))


@case("`ica`, 8 channels", "samples", 500, 5000)
def few_channels(size):
    return against_picard(inputs.independent(size, 8))


@case("`ica`, 32 channels", "samples", 3000, 30_000)
def many_channels(size):
    return against_picard(inputs.independent(size, 32))


@case("`ica`, 10 components of 20,000 cells", "samples", 100, 500)
def wide_ica(size):
    data = inputs.climate(size, 20_000)

    def peer():
        scores = PCA(10, whiten=True, random_state=0).fit_transform(data).T
        return picard.picard(scores, w_init=np.eye(10), whiten=False, **PICARD)[2].T

    def agree(ours, theirs):
        unmixings = (np.linalg.lstsq(theirs, each)[0].T for each in (ours.sources.values, theirs))
        ours_is, theirs_is = (log_likelihood(each, theirs) for each in unmixings)
        assert ours_is > theirs_is - 1e-3

    return Trial(lambda: cs.ica(data, components=10), {"scikit-learn and Picard": peer}, agree)


@case("`ica`, 200 natural-gradient steps, 128 points", "samples", 2000, 20_000)
def natural_gradient(size):
    data = inputs.field(size)
    return Trial(lambda: cs.ica(data, solver="natural_gradient", steps=200))


@case("`ica`, complex, 16 channels", "samples", 2000, 20_000)
def complex_ica(size):
    draw = inputs.generator()
    sources = draw.laplace(size=(size, 16)) * np.exp(2j * np.pi * draw.random((size, 16)))
    data = sources @ draw.normal(size=(16, 32)).view(complex)
    return Trial(lambda: cs.ica(data))


@case("`ica`, masked anomalies, 500 months", "cells", 500, 10_000)
def anomalies(size):
    values = inputs.climate(500, size).reshape(500, 50, -1)
    values[:, :10, :3] = np.nan
    coords = {
        "time": xr.date_range("1950", periods=500, freq="MS"),
        "lat": np.linspace(-80, 80, 50),
    }
    data = xr.DataArray(values, coords, ["time", "lat", "lon"])
    return Trial(lambda: cs.ica(data, components=10, anomalies=True, detrend=True))


@case("`pca`, 128 points", "samples", 2000, 20_000)
def pca(size):
    data = inputs.field(size)

    def agree(ours, theirs):
        close(ours.variance[:64], theirs.var(axis=0)[:64])

    peer = {"scikit-learn": lambda: PCA().fit_transform(data)}
    return Trial(lambda: cs.pca(data), peer, agree)


@case("`pca`, 10 components of 20,000 cells", "samples", 100, 500)
def wide_pca(size):
    data = inputs.climate(size, 20_000)
    peers = {
        f"scikit-learn's {solver}": lambda solver=solver: PCA(
            10, svd_solver=solver, random_state=0
        ).fit_transform(data)
        for solver in ("randomized", "arpack")
    }
    return Trial(lambda: cs.pca(data, components=10), peers, same_sources)


@case("`whiten`, 128 points", "samples", 2000, 20_000)
def whiten(size):
    data = inputs.field(size, cs.NonlocalCGL)

    def agree(ours, theirs):
        rotation = ours.sources.values.T @ theirs / np.sqrt(size * (size - 1))
        close(rotation @ rotation.T, np.eye(128))

    peer = {"scikit-learn": lambda: PCA(whiten=True).fit_transform(data)}
    return Trial(lambda: cs.whiten(data), peer, agree)


@case("`transform` and `reconstruct`, 128 points", "samples", 2000, 20_000)
def applying(size):
    data = inputs.field(size)
    result, model = cs.pca(data, components=32), PCA(32).fit(data)
    return Trial(
        lambda: cs.reconstruct(result, sources=cs.transform(result, data)),
        {"scikit-learn": lambda: model.inverse_transform(model.transform(data))},
    )


@case("`stability`, 8 channels", "samples", 1000, 5000)
def stability(size):
    result = cs.ica(inputs.independent(size, 8))
    return Trial(lambda: cs.stability(result))


@case("`controls`, 32 points", "samples", 2000, 20_000)
def controls(size):
    result = cs.ica(inputs.field(size)[:, ::4])
    return Trial(lambda: cs.controls(result))


@case("`basis_shape`", "vectors", 16, 128)
def basis_shape(size):
    x, draw = np.arange(size), inputs.generator()
    humps = 1 / np.cosh(np.clip(0.4 * (x[:, None] - x), -50, 50))
    humps += 0.02 * draw.normal(size=humps.shape)
    result = xr.Dataset({"basis": (("component", "x"), humps)})

    def hump(x, height, rate, centre):
        return height / np.cosh(np.clip(rate * (x - centre), -50, 50))

    def peer():
        return [curve_fit(hump, x, each, (each.max(), 1, each.argmax()))[0][1] for each in humps]

    def agree(ours, theirs):
        np.testing.assert_allclose(ours.hump_rate, np.abs(theirs), rtol=1e-3)

    return Trial(lambda: cs.basis_shape(result), {"SciPy": peer}, agree)
