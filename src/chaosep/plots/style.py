"""The one style: journal column widths, serif type, colours that all readers can tell apart."""

import string
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser

from chaosep.io.atomic import PathLike, atomic

COLUMN, PAGE = 3.375, 7.0  # inches
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#56B4E9", "#E69F00")
BLUE, ORANGE = COLOURS[:2]
REFERENCE: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 0.7}

_SETTINGS: dict[Any, Any] = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.formatter.use_mathtext": True,
    "axes.formatter.limits": (-3, 6),
    "lines.linewidth": 0.9,
    "lines.markersize": 3,
    "lines.markeredgewidth": 0.6,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "legend.columnspacing": 1.0,
    "legend.labelspacing": 0.25,
    "image.cmap": "viridis",
    "image.origin": "lower",
    "pdf.fonttype": 42,
    "savefig.dpi": 300,
    **{
        f"{axis}tick.{key}": value
        for axis in "xy"
        for key, value in (
            ("labelsize", 8),
            ("major.width", 0.6),
            ("minor.width", 0.4),
            ("major.size", 2.5),
            ("minor.size", 1.5),
        )
    },
}

Function = TypeVar("Function", bound=Callable[..., Any])


def styled(function: Function) -> Function:
    """Run a plotting function in the style, leaving the user's own settings as they are."""
    return mpl.rc_context(_SETTINGS)(function)


def panels(
    rows: int, columns: int, width: float, height: float, **options: Any
) -> tuple[Figure, list[Axes]]:
    """A figure and its axes in reading order, lettered if there are several."""
    figure = Figure((width, height), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    if len(axes) > 1:
        letter(axes)
    return figure, axes


def letter(axes: Iterable[Axes]) -> None:
    for ax, name in zip(axes, string.ascii_lowercase, strict=False):
        ax.set_title(f"({name})", loc="left", fontweight="bold", pad=3)


def legend_above(ax: Axes, columns: int = 3) -> None:
    """A legend beside the panel's letter, where it hides no data."""
    ax.legend(
        loc="lower right", bbox_to_anchor=(1, 1), ncols=columns, borderpad=0, borderaxespad=0.3
    )


def plain(text: object) -> str:
    """A user's text, kept from being read as mathematics."""
    return str(text).replace("$", r"\$")


def label_of(values: Any) -> str:
    """A variable's `label`, which may hold mathematics, or else its long name as text."""
    label = values.attrs.get("label")
    if label is None:
        return plain(values.attrs.get("long_name", values.name))
    try:
        MathTextParser("path").parse(label)
    except ValueError:
        return plain(label)
    return str(label)


@styled
def save(figure: Figure, *paths: PathLike) -> None:
    """Write a figure atomically, in the format that each path's suffix names."""
    for path in paths:
        suffix = Path(path).suffix.removeprefix(".").lower()
        with atomic(path) as scratch:
            figure.savefig(
                scratch, format=suffix, metadata={"CreationDate": None} if suffix == "pdf" else None
            )
        figure.set_layout_engine("none")  # laid out once, so that all formats agree
