"""Digests of everything that a result depends on: parameters, input files and code."""

import ast
import functools
import hashlib
import json
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]
# A simulation depends on its own equation alone, not on all that the catalogue lists.
_NOT_FOLLOWED = {PACKAGE / "systems" / "catalogue.py"}


def workflow_root() -> Path:
    """The folder with the Snakefile: inside an installed package, or the checkout."""
    shipped = PACKAGE / "_workflow"
    return shipped if shipped.is_dir() else PACKAGE.parents[1]


def digest(value: Any) -> str:
    """A short name for any JSON value."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


@functools.cache
def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def code_files(*roots: Path) -> list[Path]:
    """These files and all modules of chaosep that they import, directly or not."""
    found, pending = set(), list(roots)
    while pending:
        if (file := pending.pop()) not in found:
            found.add(file)
            pending += [] if file in _NOT_FOLLOWED else _imported(file)
    return sorted(found)


def script_files(rule: str) -> list[Path]:
    return code_files(workflow_root() / "scripts" / f"{rule}.py")


@functools.cache
def code_digest(rule: str, system: str | None = None) -> str:
    """Changes whenever the script of a rule does, or library code that it can reach."""
    equation = code_files(PACKAGE / "systems" / f"{system}.py") if system else []
    return digest(sorted({file_digest(file) for file in script_files(rule) + equation}))


def reader_digest() -> str:
    return digest([file_digest(file) for file in code_files(PACKAGE / "io" / "reading.py")])


@functools.cache
def _imported(file: Path) -> list[Path]:
    modules = [
        name
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == "chaosep"
        for name in (node.module or "", *(f"{node.module}.{each.name}" for each in node.names))
    ]
    paths = (PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py") for module in modules)
    return [path for path in paths if path.is_file()]
