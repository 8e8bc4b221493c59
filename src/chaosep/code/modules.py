"""Where a module lies and whose it is, found without importing it."""

import functools
import importlib.util
import sys
import sysconfig
from pathlib import Path

from chaosep.errors import InputError

LIBRARY = Path(__file__).resolve().parents[1]
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()

Folders = tuple[Path, ...]  # in which the user's code is sought


def is_ours(path: Path) -> bool:
    return path.is_relative_to(LIBRARY)


def is_installed(path: Path) -> bool:
    in_packages = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return in_packages or path.is_relative_to(_STANDARD_LIBRARY)


def locate(source: str, folders: Folders) -> tuple[Path, tuple[str, ...]]:
    """The file or top-level package that `source` begins with, and the submodules that follow.

    From now on, the modules beside it can be imported.
    """
    if source.endswith(".py"):
        candidates = [folder / Path(source).expanduser() for folder in folders or [Path.cwd()]]
        file = next((each.resolve() for each in candidates if each.is_file()), None)
        if file is None:
            raise InputError(f"there is no file '{source}' in {candidates[0].parent}")
        _search_also(file.parent)
        return file, ()
    package, *inner = source.split(".")
    if package != LIBRARY.name:
        _search_also(*folders)
    if not package.isidentifier() or (path := top_level(package)) is None:
        raise InputError(f"there is no module '{package}'; a file is named as in 'mine.py:name'")
    return path, tuple(inner)


def _search_also(*folders: Path) -> None:
    # Last, so that a file of the user's cannot take the place of a module that we need.
    sys.path += [str(folder) for folder in folders if str(folder) not in sys.path]


def top_level(name: str) -> Path | None:
    """The file of a module, or the folder of a package."""
    spec = None if name == "__main__" else importlib.util.find_spec(name)
    if spec and spec.submodule_search_locations:
        return _resolved(next(iter(spec.submodule_search_locations)))
    return _resolved(spec.origin) if spec and spec.has_location else None


@functools.cache
def _resolved(path: str) -> Path:
    return Path(path).resolve()


@functools.cache
def submodule(package: Path, name: str) -> Path | None:
    candidates = package / name / "__init__.py", package / f"{name}.py", package / name
    found = next((each for each in candidates if name and each.exists()), None)
    return found and (found.parent if found.name == "__init__.py" else found)


@functools.cache
def source_file(module: Path) -> Path | None:
    """Our lazy packages name their contents in a stub."""
    names = ["__init__.pyi"] * is_ours(module) + ["__init__.py"]
    candidates = [module / name for name in names] if module.is_dir() else [module]
    return next((each for each in candidates if each.is_file()), None)
