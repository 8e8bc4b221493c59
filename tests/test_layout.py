"""Imports run one way."""

import ast

import pytest
from running import ROOT

PACKAGE = ROOT / "src" / "chaosep"
LAYERS = [
    {"intake"},
    {"systems", "stats", "recurrence", "decomposition"},
    {"extraction", "diagnosis", "coupled"},
    {"io", "code"},
    {"cohorts"},
    {"study"},
    {"summary"},
    {"plots", "jobs"},
    {"report"},
    {"papers"},
    {"cli", "__main__"},
]
FILES_AND_FIGURES = {"matplotlib", "netCDF4", "pathlib", "snakemake", "yaml"}


def layer(part):
    return next((k for k, parts in enumerate(LAYERS, 1) if part in parts), 0)


def imports(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{each.name}".split(".") for each in node.names)
        elif isinstance(node, ast.Import):
            yield from ([*each.name.split("."), ""] for each in node.names)


@pytest.mark.parametrize("part", sorted({path.stem for path in PACKAGE.iterdir()}))
def test_a_part_imports_nothing_above_it(part):
    for file in [*PACKAGE.glob(f"{part}.py"), *(PACKAGE / part).rglob("*.py")]:
        for package, inner, *_ in imports(file):
            assert package != "chaosep" or layer(inner) <= layer(part), (file, inner)
            assert package not in FILES_AND_FIGURES or layer(part) > 3, (file, package)


def test_the_library_imports_itself_as_its_digests_expect():
    """Only the commands, which no result depends on, reach it by its lazy public names."""
    for file in set(PACKAGE.rglob("*.py")) - set((PACKAGE / "cli").iterdir()):
        assert ["chaosep", ""] not in imports(file), file
