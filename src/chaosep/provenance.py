"""The attributes that say how a dataset came about."""

import importlib.metadata
import json
from collections.abc import Mapping
from typing import Any

__version__ = importlib.metadata.version("chaosep")
FORMAT_VERSION = 1


def provenance(step: str, parameters: Mapping[str, Any], seed: int | None = None) -> dict[str, Any]:
    """Attributes for a result. The parameters are JSON, as netCDF holds no None, bool or dict."""
    return {
        "parameters": json.dumps({step: parameters}),
        **({} if seed is None else {"seed": seed}),
        "chaosep_version": __version__,
        "format_version": FORMAT_VERSION,
    }


def with_lineage(attrs: dict[Any, Any], earlier: list[dict[Any, Any]]) -> dict[Any, Any]:
    """Add the parameters of the steps before. The first step's seed becomes the result's."""
    if not earlier:
        return attrs
    steps: dict[str, Any] = {}
    seed: dict[str, Any] = {}
    for each in (*earlier, attrs):
        steps |= json.loads(each["parameters"])
        seed = seed or {name: each[name] for name in each if name == "seed"}
    return {**attrs, **seed, "parameters": json.dumps(steps)}
