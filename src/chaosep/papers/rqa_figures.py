"""Figures 1–7 of Soriano, Suyama and Attux, and the success rates that we add."""

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from chaosep.plots.style import (
    BLUE,
    COLOURS,
    COLUMN,
    ORANGE,
    PAGE,
    legend_above,
    panels,
    styled,
)

_SYMBOLS = {
    "determinism": r"$\mathit{fit}_d$",
    "longest_line": r"$\mathit{fit}_l$",
    "entropy": r"$\mathit{fit}_e$",
    "kurtosis": r"$|\mathit{fit}_k|$",
    "mutual_information": r"$\mathit{fit}_m$",
}
_ZOOM = np.radians(14)
_LINES = ("-", (0, (4, 1)), (0, (1, 0.8)), "-", (0, (4, 1)))


@styled
def figure_1(examples: xr.Dataset) -> Figure:
    figure, axes = panels(2, 2, PAGE, PAGE)
    for ax, matrix in zip(axes, examples["recurrence"], strict=True):
        ax.imshow(matrix, cmap="binary", vmin=0, vmax=1, interpolation="none")
        ax.set(xlabel="$i$", ylabel="$j$", title=matrix["signal"].item())
    return figure


@styled
def figure_2() -> Figure:
    figure, (ax,) = panels(1, 1, COLUMN, 1.15)
    ax.set(xlim=(0, 10), ylim=(0, 3.2))
    ax.set_axis_off()
    for left, symbol, role in (
        (1.9, r"$\mathbf{A}$", "mixing"),
        (5.1, r"$\mathbf{w}^T$", "extraction"),
    ):
        ax.add_patch(
            Rectangle((left, 0.7), 1.4, 2.2, facecolor="0.94", edgecolor="black", linewidth=0.8)
        )
        ax.text(left + 0.7, 1.8, symbol, ha="center", va="center", fontsize=12)
        ax.text(left + 0.7, 0.5, role, ha="center", va="top", fontsize=8)
    for start, end, height, label in (
        (0.2, 1.9, 2.3, "$s_c(n)$"),
        (0.2, 1.9, 1.2, "$s_s(n)$"),
        (3.3, 5.1, 2.3, "$x_1(n)$"),
        (3.3, 5.1, 1.2, "$x_2(n)$"),
        (6.5, 9.9, 1.8, r"$y_1(n)=G\,s_c(n)$"),
    ):
        arrow = {
            "arrowstyle": "-|>",
            "color": "black",
            "linewidth": 0.8,
            "shrinkA": 0,
            "shrinkB": 0,
        }
        ax.annotate("", (end, height), (start, height), arrowprops=arrow)
        ax.text((start + end) / 2 - 0.1, height + 0.12, label, ha="center", va="bottom")
    return figure


@styled
def score_figure(angles: xr.Dataset, mixture: xr.Dataset) -> Figure:
    """Figures 3, 4 and 6: each score against the angle, relative to its largest value."""
    figure, (upper, lower) = panels(2, 1, COLUMN, 3.7, sharex=True)
    noise = angles["frame"].values @ mixture["mixing"].values[:, 1]
    answer = np.arctan2(noise[0], -noise[1]) % np.pi
    inset = upper.inset_axes((0.56, 0.3, 0.41, 0.63), xlim=(answer - _ZOOM, answer + _ZOOM))
    inset.set_xticks(answer + np.radians([-10, 0, 10]), ["−10°", "0", "10°"], fontsize=7)
    inset.set_yticks([])
    for k, (name, symbol) in enumerate(_SYMBOLS.items()):
        curve = angles[name] / (float(angles[name].max()) or 1)
        for ax in (upper, inset) if k < 3 else (lower,):
            ax.plot(angles["angle"], curve, color=COLOURS[k], linestyle=_LINES[k], label=symbol)
    for ax in upper, lower, inset:
        ax.axvline(answer, color="0.75", linewidth=0.7, zorder=0)
    for ax in upper, lower:
        ax.set(ylabel="score / maximum", xlim=(0, np.pi))
        legend_above(ax)
    lower.set_xticks(np.linspace(0, np.pi, 7), ["0", "π/6", "π/3", "π/2", "2π/3", "5π/6", "π"])
    lower.set_xlabel(r"$\theta$")
    return figure


def _trace(ax: Axes, values: xr.DataArray, label: str, colour: str = BLUE) -> None:
    ax.plot(values.values, color=colour, linewidth=0.6, label=label)
    ax.set_xmargin(0)


@styled
def figure_5(mixture: xr.Dataset, extracted: xr.Dataset) -> Figure:
    figure, axes = panels(3, 1, COLUMN, 3.5, sharex=True, sharey=True)
    source, output = mixture["originals"][:, 0], extracted["sources"][:, 0]
    sign = np.sign(source.values @ output.values)
    traces = {"$s_c(n)$": source, "$x_1(n)$": mixture["mixtures"][:, 0], "$y_1(n)$": sign * output}
    for ax, (label, values) in zip(axes, traces.items(), strict=True):
        _trace(ax, values, label)
        ax.set_ylabel(label)
    axes[-1].set_xlabel("$n$")
    return figure


@styled
def figure_7(mixture: xr.Dataset, examples: xr.Dataset) -> Figure:
    figure, (a, b) = panels(2, 1, COLUMN, 3.7)
    for k, (label, colour) in enumerate((("chaotic source", BLUE), ("coloured noise", ORANGE))):
        curves = examples["autocorrelation"].isel(source=k)
        low, high = curves.quantile([0.1, 0.9], "seed")
        a.fill_between(curves["lag"], low, high, color=colour, alpha=0.15, linewidth=0)
        a.plot(curves["lag"], curves.mean("seed"), color=colour, linestyle=_LINES[k], label=label)
        _trace(b, mixture["originals"][:, k], label, colour)
    a.set(xlabel="lag (samples)", ylabel="autocorrelation", xmargin=0)
    a.legend()
    b.set(xlabel="$n$", ylabel="$s_c(n)$, $s_s(n)$")
    return figure


@styled
def success_figure(rates: xr.Dataset, sources: dict[str, str], scenarios: dict[str, str]) -> Figure:
    figure, axes = panels(1, len(sources), PAGE, 2.4, sharey=True)
    places = np.arange(len(scenarios))
    for ax, (source, title) in zip(axes, sources.items(), strict=True):
        for k, (score, symbol) in enumerate(_SYMBOLS.items()):
            one = rates.sel(chaos=source, score=score, scenario=list(scenarios))
            errors = np.abs([one["low"] - one["rate"], one["high"] - one["rate"]])
            ax.errorbar(
                places + (k - 2) * 0.14,
                one["rate"],
                errors,
                fmt="osD^v"[k],
                linewidth=0.7,
                label=symbol,
            )
        ax.set_xticks(places, [name.replace(" noise, ", "\n") for name in scenarios.values()])
        ax.set(title=title, ylim=(-0.04, 1.04))
    axes[0].set_ylabel("success rate")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure
