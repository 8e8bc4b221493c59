"""Read a study file."""

from pathlib import Path
from typing import Any

import yaml

from chaosep.errors import InputError
from chaosep.io.atomic import PathLike


def read_study(path: PathLike) -> dict[str, Any]:
    """The contents of a study file. A key that stands twice is an error, not an override."""
    try:
        text = Path(path).read_bytes()
        _refuse_repeated_keys(yaml.compose(text, yaml.SafeLoader))
        contents = yaml.safe_load(text)
    except (OSError, yaml.YAMLError, InputError) as error:
        raise InputError(f"{path}: {error}") from None
    if not isinstance(contents, dict):
        raise InputError(f"{path}: a study needs a section `experiments`")
    return contents


def _refuse_repeated_keys(node: yaml.Node | None) -> None:
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if str(key.value) in seen:
                raise InputError(f"line {key.start_mark.line + 1}: '{key.value}' stands twice")
            seen.add(str(key.value))
            _refuse_repeated_keys(value)
