"""The attributes that say how a dataset came about."""

import importlib.metadata
import json
from collections.abc import Mapping
from typing import Any

__version__ = importlib.metadata.version("chaosep")
FORMAT_VERSION = 1


def provenance(parameters: Mapping[str, Any], seed: int | None = None) -> dict[str, Any]:
    """Attributes for a result. The parameters are JSON, as netCDF holds no None, bool or dict."""
    return {
        "parameters": json.dumps(parameters),
        **({} if seed is None else {"seed": seed}),
        "chaosep_version": __version__,
        "format_version": FORMAT_VERSION,
    }
