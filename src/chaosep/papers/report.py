"""One HTML page with the claims and the figures, which opens offline."""

from pathlib import Path

import pandas as pd
import xarray as xr

from chaosep.papers.sensitivity import caution
from chaosep.report.page import embedded, render

_FITS = {
    "LCGL, P(|s|) for s < 0": ("local", "negative_tail", "exponent"),
    "NCGL, P(|s|)": ("nonlocal", "tail", "exponent"),
    "NCGL, laminar lengths": ("nonlocal", "laminar", "exponent"),
    "NCGL, spectrum of the field": ("nonlocal", "field_spectrum", "slope"),
    "NCGL, spectrum of the basis": ("nonlocal", "basis_spectrum", "slope"),
}


def report(
    claims: pd.DataFrame,
    sensitivity: pd.DataFrame,
    figures: list[Path],
    statistics: dict[str, xr.Dataset],
) -> str:
    fits = []
    for subject, (system, name, estimate) in _FITS.items():
        value, error, low, high = (
            float(statistics[system].get(f"{name}_{part}", "nan"))
            for part in (estimate, "error", "low", "high")
        )
        fits.append((subject, -value if estimate == "exponent" else value, error, low, high))
    captions = Path(__file__).with_name("captions")
    pictures = [
        {
            "name": figure.stem,
            "source": embedded(figure.read_bytes()),
            "caption": (captions / f"{figure.stem}.rst").read_text(encoding="utf-8"),
        }
        for figure in figures
    ]
    return render(
        "papers/report.html",
        claims=claims.merge(sensitivity).to_dict("records"),
        caution=caution(sensitivity),
        fits=fits,
        figures=pictures,
        statistics=statistics,
    )
