"""The store of computed results, which all studies in a results folder share.

A job's result is `store/<stage>/<name>.nc`, where the name is a digest of all that the result
depends on, so a file that exists is never out of date. Beside it, `<name>.json` describes the job:
a short header on the first line, and its details on the second.
"""

import json
from pathlib import Path
from typing import Any

from chaosep.io.atomic import PathLike, write_text

OPEN_BUNDLES = 6  # at once; as many as a task has inputs
FAILURE = "failure"  # the attribute of an empty result that says why it is empty


def write_description(path: Path, header: dict[str, Any], details: Any) -> None:
    text = f"{json.dumps(header)}\n{json.dumps(details)}\n"
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        write_text(path, text)


def read_header(path: PathLike) -> dict[str, Any]:
    with Path(path).with_suffix(".json").open(encoding="utf-8") as file:
        return json.loads(file.readline())


def read_details(path: PathLike) -> Any:
    return json.loads(Path(path).with_suffix(".json").read_text(encoding="utf-8").splitlines()[1])


def finished(store: Path, stage: str) -> dict[str, str]:
    """The file, relative to the store, that holds each computed task of a stage."""
    return {
        key: f"{stage}/{result.name}"
        for result in sorted((store / stage).glob("*.nc"))
        if result.with_suffix(".json").exists()
        for key in read_header(result)["keys"]
    }
