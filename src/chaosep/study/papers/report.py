"""One HTML page with the claims and the figures, which opens offline."""

import base64
from pathlib import Path

import jinja2
import pandas as pd
import xarray as xr

from chaosep.provenance import __version__

_FITS = {
    "LCGL, P(|s|) for s < 0": ("local", "negative_tail", "exponent"),
    "NCGL, P(|s|)": ("nonlocal", "tail", "exponent"),
    "NCGL, laminar lengths": ("nonlocal", "laminar", "exponent"),
    "NCGL, spectrum of the field": ("nonlocal", "field_spectrum", "slope"),
    "NCGL, spectrum of the basis": ("nonlocal", "basis_spectrum", "slope"),
}


def report(
    template: Path, claims: pd.DataFrame, figures: list[Path], statistics: dict[str, xr.Dataset]
) -> str:
    """Fill in the template. Each figure's caption is the file of its name beside the template."""
    fits = []
    for subject, (system, name, estimate) in _FITS.items():
        value, error, low, high = (
            float(statistics[system].get(f"{name}_{part}", "nan"))
            for part in (estimate, "error", "low", "high")
        )
        fits.append((subject, -value if estimate == "exponent" else value, error, low, high))
    pictures = [
        {
            "name": figure.stem,
            "png": base64.b64encode(figure.read_bytes()).decode(),
            "caption": template.with_name(f"{figure.stem}.rst").read_text(encoding="utf-8"),
        }
        for figure in figures
    ]
    page = jinja2.Template(template.read_text(encoding="utf-8"), autoescape=True)
    return page.render(
        claims=claims.to_dict("records"),
        fits=fits,
        figures=pictures,
        version=__version__,
        statistics=statistics,
    )
