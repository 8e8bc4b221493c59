"""An experiment's report.html."""

import io
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from chaosep.cohorts.variables import FILE
from chaosep.errors import InputError
from chaosep.plots.style import styled
from chaosep.report import evidence
from chaosep.report.experiment import Experiment
from chaosep.report.page import embedded, render
from chaosep.summary.claims import judge, stated_claims
from chaosep.summary.gathering import as_table

_DOTS_PER_INCH = 120
_ALSO_SHOWN = ("verdict", "direction", "length")
_MOST_ROWS = 100
_BANDS = "in bands from the 10th to the 90th percentile"


def report(
    experiment: Experiment, figures: list[str], files: list[Any], remarks: dict[str, Any]
) -> str:
    """`files` has the user's file of each point, if the data is theirs."""
    summary = experiment.summary
    dims = list(summary["failed"].dims)
    points = as_table(summary[["failed", "reason"]], dims)
    captions = {
        "curves": _curves_caption(summary),
        "maps": "Medians over all other swept values.",
        "bifurcation": "The values on which each point settles.",
    }
    samples = {
        ", ".join(f"{dim} = {_cell(points[dim].iloc[row])}" for dim in dims): [
            _picture(*each)
            for each in evidence.of_point(experiment, row, files[row] if files else None)
        ]
        for row in evidence.sample_rows(experiment)
    }
    shown = dict.fromkeys(name.partition("[")[0] for name, *_ in remarks["numbers"])
    shown |= dict.fromkeys(each for each in _ALSO_SHOWN if each in summary.data_vars)
    table = as_table(summary[[*shown, "failed"]], dims).drop(columns="failed")
    try:
        claims = judge((stated_claims(summary), summary)).to_dict("records")
        claim_fits = [_picture(*each) for each in evidence.of_claims(summary)]
    except InputError as error:  # it fails the rule `judge`
        claims, claim_fits = [], []
        remarks["notes"].append(str(error))
    return render(
        "report/experiment.html",
        name=summary.attrs["experiment"],
        kind=summary.attrs["kind"],
        remarks=remarks,
        failures=_cells(points.loc[points["failed"], [*dims, "reason"]]),
        unsupported=_unsupported(summary, dims),
        claims=claims,
        claim_fits=claim_fits,
        figures=[
            _picture(experiment.figure(name), captions[name], name)
            for name in figures
            if name in captions
        ],
        samples={title: pictures for title, pictures in samples.items() if pictures},
        table=_cells(table) if len(table) > 1 else None,
        study=(experiment.folder / "study.yaml").read_text(encoding="utf-8"),
    )


def _unsupported(summary: xr.Dataset, dims: list[Any]) -> dict[str, Any] | None:
    if "unsupported" not in summary:
        return None
    table = as_table(summary[["unsupported"]], dims)
    table = table.loc[table["unsupported"] != "", [*dims, "unsupported"]]
    return _cells(table) if len(table) else None


def _curves_caption(summary: xr.Dataset) -> str:
    swept = [dim for dim, size in summary["failed"].sizes.items() if size > 1]
    sentences = {
        "Each dot is a file; a bar is the median of a group.": swept == [FILE],
        f"Medians over the files, {_BANDS}.": FILE in swept and len(swept) > 1,
        f"Medians over the seeds, {_BANDS}.": "seed" in swept and len(swept) > 1,
        "Each value is a median over the windows.": not {"time", "start"}.isdisjoint(
            summary.get("RR", summary["failed"]).dims
        ),
        "Success rates have Wilson's 95% interval.": "success" in summary,
    }
    return " ".join(["The summary.", *filter(sentences.get, sentences)])


@styled
def _picture(figure: Figure, caption: str, name: str = "") -> dict[str, str]:
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=_DOTS_PER_INCH)
    return {"name": name, "source": embedded(png.getvalue()), "caption": caption}


def _cells(table: Any) -> dict[str, Any]:
    rows = table.head(_MOST_ROWS).itertuples(index=False)
    return {
        "names": list(table),
        "rows": [list(map(_cell, row)) for row in rows],
        "count": len(table),
    }


def _cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    return f"{value:.6g}" if isinstance(value, float | np.floating) else str(value)
