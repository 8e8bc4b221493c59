"""Pages that hold their pictures, so that they open offline."""

import base64
from pathlib import Path
from typing import Any

import jinja2

from chaosep.provenance import __version__


def embedded(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def render(template: str, **values: Any) -> str:
    """Fill in a template of the package. All text is escaped."""
    loader = jinja2.FileSystemLoader(Path(__file__).parents[1])
    page = jinja2.Environment(loader=loader, autoescape=True).get_template(template)
    return page.render(version=__version__, **values)
