"""Import the object that a reference names, and point at the user's line when it fails."""

import atexit
import contextlib
import functools
import importlib
import importlib.machinery as machinery
import importlib.util
import re
import shutil
import sys
import tempfile
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from chaosep.code.modules import Folders, is_installed, is_ours, locate
from chaosep.errors import ChaosepError, InputError
from chaosep.parameters import suggestion

_named: set[Path] = set()  # the user's modules that have been loaded


def is_users(reference: str) -> bool:
    return not reference.startswith("chaosep.") or ".py:" in reference


@functools.cache
def load(reference: str, folders: Folders = ()) -> Any:
    source, _, name = reference.rpartition(":")
    if not (source and name):
        raise InputError(f"'{reference}' should be like 'mine.py:name' or 'package.module:name'")
    path, _ = locate(source, folders)
    if not is_ours(path):
        _named.add(path)
        _ignore_bytecode()
    try:
        module = _import_file(path) if source.endswith(".py") else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        if is_ours(path):
            raise
        raise InputError(f"{source} cannot be imported: {explained(error)}") from None
    try:
        return functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        public = [each for each in vars(module) if not each.startswith("_")]
        raise InputError(f"{source} has no '{name}'; {suggestion(name, public)}") from None


@functools.cache
def _import_file(path: Path) -> ModuleType:
    """Under a name of its own, since the file's may be that of another module."""
    name = f"{path.stem} in {path.parent}".replace(".", "_")
    spec = importlib.util.spec_from_file_location(name, path, loader=_FromSource(name, str(path)))
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class _FromSource(machinery.SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        asks_for_cache = re.search(rb"cache\s*=\s*True", self.get_data(self.path))
        with _empty_numba_cache() if asks_for_cache else contextlib.nullcontext():
            super().exec_module(module)


@contextlib.contextmanager
def _empty_numba_cache() -> Iterator[None]:
    """Numba's cache would miss a change in what a function takes from another file."""
    from numba import config

    usual, config.CACHE_DIR = config.CACHE_DIR, tempfile.mkdtemp()
    atexit.register(shutil.rmtree, config.CACHE_DIR, ignore_errors=True)
    try:
        yield
    finally:
        config.CACHE_DIR = usual


@functools.cache
def _ignore_bytecode() -> None:
    """Python trusts cached bytecode by the file's size and second, which an edit may keep."""
    users_folder = machinery.FileFinder.path_hook(
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (_FromSource, machinery.SOURCE_SUFFIXES),
    )

    def finder(folder: str) -> Any:
        if not _is_local(Path(folder).resolve()):
            raise ImportError
        return users_folder(folder)

    sys.path_hooks.insert(0, finder)
    sys.path_importer_cache.clear()


def _is_local(path: Path) -> bool:
    return not (is_ours(path) or is_installed(path))


def users_line(error: BaseException) -> str:
    """The last line of the user's code that the error passed through; empty if there is none."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        path = Path(frame.filename).resolve()
        is_users = _is_local(path) or any(map(path.is_relative_to, _named))
        if _named and is_users and path.is_file():
            return f"{path.name}, line {frame.lineno}: {frame.line}"
    return ""


def explained(error: BaseException) -> str:
    """An error in one line, with the user's own line if it passed through one."""
    words = " ".join(str(error).split())
    if not isinstance(error, ChaosepError):
        words = f"{type(error).__name__}: {words}".removesuffix(": ")
    return f"{words} ({line})" if (line := users_line(error)) else words
