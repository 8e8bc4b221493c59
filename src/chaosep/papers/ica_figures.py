"""Figures 1–6 of "Independent Component Analysis of Spatiotemporal Chaos"."""

from collections.abc import Iterable

import numpy as np
import xarray as xr
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chaosep.decomposition.shape import sech
from chaosep.plots.style import (
    BLUE,
    COLUMN,
    ORANGE,
    PAGE,
    REFERENCE,
    legend_above,
    panels,
    styled,
)
from chaosep.stats.spectra import spectrum

_PAPERS_COMPONENTS = 128
_EVOLUTION_SAMPLES, _SERIES_SAMPLES = 200, 3000
_ZOOM = 0.045


def _numbered(result: xr.Dataset, number: int) -> xr.Dataset:
    """The paper's vector of that number, counted from 1 in the solver's order and with its sign."""
    index = max(round(number * result.sizes["component"] / _PAPERS_COMPONENTS) - 1, 0)
    if "solver_index" not in result.coords:
        return result.isel(component=index).assign_attrs(label=f"No. {index + 1}")
    one = result.isel(component=int(np.flatnonzero(result["solver_index"] == index)[0]))
    flipped = {name: one[name] * one["solver_sign"] for name in ("basis", "sources")}
    return one.assign(flipped).assign_attrs(label=f"No. {index + 1}")


def _vectors(ax: Axes, vectors: Iterable[xr.Dataset], symbol: str) -> None:
    for order, one in enumerate(vectors):
        ax.plot(one["x"], one["basis"], label=one.attrs["label"], zorder=5 - order)
    ax.set(xlabel="$x$", ylabel=symbol, xmargin=0)
    legend_above(ax)


def _stereoscopic(ax: Axes, basis: xr.DataArray) -> None:
    """All vectors at one height, each shifted a little above the one before."""
    x, count = basis["x"].values, len(basis)
    scaled = basis.values / np.abs(basis.values).max(axis=1, keepdims=True)
    colours = colormaps["viridis"](np.linspace(0, 0.85, count))
    for j, (vector, colour) in enumerate(zip(scaled, colours, strict=True)):
        ax.plot(x, j + 1 + vector * count / 14, color=colour, linewidth=0.35, zorder=3 - j / count)
    ax.set(xlabel="$x$", ylabel="$j$ (baseline)", xmargin=0)


def _series(ax: Axes, one: xr.Dataset, thresholds: Iterable[float]) -> None:
    part = one["sources"][:_SERIES_SAMPLES]
    ax.plot(part["time"], part, linewidth=0.5, label=one.attrs["label"])
    for order, level in enumerate(thresholds):
        ax.axhline(level, **REFERENCE, label=None if order else "threshold $h$")
    ax.set(xlabel="$t$", ylabel="$s$", xmargin=0)
    legend_above(ax)


def _magnitudes(ax: Axes, statistics: xr.Dataset, deviation: float) -> None:
    size = statistics["magnitude"].values
    for name, marker, label in ("positive", "o", "$s>0$"), ("negative", "+", "$s<0$"):
        curve = statistics[f"{name}_density"]
        ax.loglog(size, curve.where(curve > 0), marker, markerfacecolor="none", label=label)
    lowest = float(statistics["negative_density"].where(lambda curve: curve > 0).min()) / 3
    fine = np.geomspace(size[0], 8 * deviation, 200)
    normal = np.sqrt(2 / np.pi) / deviation * np.exp(-((fine / deviation) ** 2) / 2)
    ax.plot(fine, normal, **REFERENCE, label="normal")
    ax.set(xlabel="$|s|$", ylabel="$P(|s|)$")
    ax.set_ylim(lowest, 5 * float(statistics["positive_density"].max()))
    ax.legend(loc="lower left")


def _correlation(ax: Axes, statistics: xr.Dataset) -> None:
    curves = statistics["correlation"]
    colours = colormaps["viridis"](np.linspace(0, 0.9, len(curves)))
    for curve, colour in zip(curves, colours, strict=True):
        ax.plot(curve["offset"], curve, color=colour, label=rf"$\Delta t={float(curve['lag']):g}$")
    ax.set(xlabel=r"$\Delta j$", ylabel=r"$C(\Delta j,\Delta t)$", xmargin=0)
    ax.legend(loc="upper right")


@styled
def figure_1(local: xr.Dataset, nonlocal_: xr.Dataset) -> Figure:
    figure, axes = panels(2, 2, PAGE, 4.3)
    for field, name, style, (left, right) in zip(
        (local, nonlocal_), ("LCGL", "NCGL"), ("-", "."), (axes[:2], axes[2:]), strict=True
    ):
        amplitude = field["amplitude"][:_EVOLUTION_SAMPLES].load()
        left.plot(amplitude["x"], amplitude[0], style, markersize=1.5, markeredgewidth=0)
        left.set(xlabel="$x$", ylabel="$|W|$", xlim=(0, 1), ylim=(0, 1.25), title=name)
        extent = (0, 1, 0, float(amplitude["time"][-1]))
        image = right.imshow(amplitude, aspect="auto", extent=extent, vmin=0, interpolation="none")
        right.set(xlabel="$x$", ylabel="$t$", title=name)
        figure.colorbar(image, ax=right, label="$|W|$", pad=0.02)
    return figure


@styled
def figure_2(pca: xr.Dataset, ica: xr.Dataset, statistics: xr.Dataset) -> Figure:
    figure, (a, b, c, d) = panels(2, 2, PAGE, 4.6)
    _vectors(a, (_numbered(pca, number) for number in (1, 10, 100)), r"PCA basis $\mathbf{a}_j$")
    _vectors(b, (_numbered(ica, number) for number in (30, 90)), r"ICA basis $\mathbf{a}_j$")

    one = _numbered(ica, 90)
    fit = statistics.sel(component=one["component"])
    height, rate, centre = (float(fit[f"hump_{name}"]) for name in ("height", "rate", "centre"))
    middle = centre if np.isfinite(centre) else float(abs(one["basis"]).idxmax())
    x = np.linspace(middle - _ZOOM, middle + _ZOOM, 300)
    c.plot(
        one["x"],
        one["basis"],
        "o-",
        color=ORANGE,
        markerfacecolor="white",
        label=one.attrs["label"],
    )
    curve = sech(x, height * float(one["solver_sign"]), rate, centre)
    c.plot(x, curve, "k:", linewidth=1.1, label=r"$1/\cosh[a(x-b)]$")
    words = f"$a={rate:.0f}$\n$b={centre:.3f}$" if np.isfinite(rate) else "no fit"
    c.text(0.04, 0.94, words, transform=c.transAxes, va="top")
    c.set(xlabel="$x$", ylabel=r"ICA basis $\mathbf{a}_j$", xlim=(x[0], x[-1]))
    legend_above(c)
    _stereoscopic(d, (ica["basis"] * ica["solver_sign"]).sortby("solver_index"))
    return figure


@styled
def figure_3(ica: xr.Dataset, statistics: xr.Dataset, threshold: float) -> Figure:
    figure, (a, b, c, d) = panels(2, 2, PAGE, 4.6)
    _series(a, _numbered(ica, 90), [threshold])
    _magnitudes(b, statistics, float(ica["sources"].std()))

    short = statistics["interval_density"][1:]
    c.plot(short["interval"], short, "o-", markersize=2, linewidth=0.6)
    dip = short[int(short[:19].rolling(interval=3, center=True).mean().argmin("interval"))]
    top = float(short.max())
    tip = float(dip["interval"]), float(dip) + 0.25 * top
    c.annotate(
        "",
        tip,
        (tip[0], tip[1] + 0.7 * top),
        arrowprops={"arrowstyle": "->", "linewidth": 0.8},
    )
    c.set(xlabel="$l$", ylabel="$P(l)$", xlim=(0, 100), ylim=(0, 1.9 * top or None))
    inset = c.inset_axes((0.53, 0.62, 0.44, 0.34))
    long = statistics["long_interval_density"]
    inset.semilogy(long["long_interval"], long.where(long > 0), "o", markersize=1.5)
    inset.tick_params(labelsize=7, pad=1.5)
    inset.set_xlabel("$l$", fontsize=8, labelpad=0)
    inset.set_ylabel("$P(l)$", fontsize=8, labelpad=1)
    _correlation(d, statistics)
    return figure


@styled
def figure_4(pca: xr.Dataset, ica: xr.Dataset, statistics: xr.Dataset) -> Figure:
    figure, (a, b, c, d) = panels(2, 2, PAGE, 4.6)
    _vectors(a, (_numbered(pca, number) for number in (1, 10, 100)), r"PCA basis $\mathbf{a}_j$")
    # The paper's No. 111 is one of its delocalised vectors; ours have other numbers.
    smoothest = int(ica["solver_index"][statistics["gap_share"].values.argmin()]) + 1
    numbers = 40, 80, round(smoothest * _PAPERS_COMPONENTS / ica.sizes["component"])
    _vectors(b, (_numbered(ica, number) for number in numbers), r"ICA basis $\mathbf{a}_j$")

    one = _numbered(ica, 63)
    gap = float(statistics["gap_position"].sel(component=one["component"]))
    c.plot(one["x"], one["basis"], "o-", markerfacecolor="white", label=one.attrs["label"])
    c.axhline(0, color="0.6", linewidth=0.4, zorder=0)
    c.set(xlabel="$x$", ylabel=r"ICA basis $\mathbf{a}_j$", xlim=(gap - _ZOOM, gap + _ZOOM))
    legend_above(c)
    _stereoscopic(d, ica["basis"][statistics["localised"].values])
    return figure


@styled
def figure_5(ica: xr.Dataset, statistics: xr.Dataset) -> Figure:
    # The paper does not say which vector it shows. Ours follows a power law as well as is typical.
    straightness = statistics["spectrum_r2"]
    typical = int(np.nanargmin(abs(straightness - straightness.median())))
    single = spectrum(ica["basis"][typical])
    q = 2 * np.pi * single["wavenumber"].values[:-1]  # the last bin holds only half as much
    figure, (ax,) = panels(1, 1, COLUMN, 3.3)
    curves = (
        (statistics["field_spectrum"], "-", "black", "amplitude pattern"),
        (statistics["basis_spectrum"], "+", BLUE, "mean of the ICA vectors"),
        (single, "o", ORANGE, "one ICA vector"),
    )
    for shift, (curve, marker, colour, label) in enumerate(curves):
        power = curve.values[:-1] / np.exp(np.log(curve.values[1:20]).mean()) / 10**shift
        ax.loglog(q, power, marker, color=colour, markerfacecolor="none", label=label)
    law = 4 * (q / np.exp(np.log(q[1:20]).mean())) ** -1.6
    ax.plot(q, law, **REFERENCE, label="$q^{-1.6}$")
    ax.set(xlabel="$q$", ylabel="$I(q)$ (arbitrary shifts)")
    ax.set_ylim(bottom=1e-4)
    ax.legend(loc="lower left")
    return figure


@styled
def figure_6(ica: xr.Dataset, statistics: xr.Dataset, threshold: float) -> Figure:
    figure, (a, b, c, d) = panels(2, 2, PAGE, 4.6)
    _series(a, _numbered(ica, 63), [threshold, -threshold])
    _magnitudes(b, statistics, float(ica["sources"].std()))
    curve = statistics["laminar_density"].where(lambda values: values > 0, drop=True)
    length = curve["laminar_length"].values
    c.loglog(length, curve, "o", markerfacecolor="none")
    span = np.array([1, length[-1] ** 0.85])
    c.plot(span, 2 * float(curve[0]) * span**-1.5, **REFERENCE, label="$l^{-3/2}$")
    c.set(xlabel="$l$", ylabel="$P(l)$")
    c.legend()
    _correlation(d, statistics)
    return figure
