"""A digest that changes when the meaning of some code does.

It covers what the named objects can reach: of the user's files the definitions that are used and
all that acts on import, and of chaosep whole modules. Other installed packages do not count.
"""

import functools
import hashlib
from dataclasses import dataclass
from pathlib import Path

from chaosep.code.modules import (
    Folders,
    is_installed,
    is_ours,
    locate,
    source_file,
    submodule,
    top_level,
)
from chaosep.code.statements import Chain, Import, Statement, statements
from chaosep.errors import InputError

_LONGEST_CHAIN = 8  # a package that imports from itself would lengthen one for ever
_NO_NAME = ""  # asks for what a module does on import, and no more


@dataclass(frozen=True)
class Code:
    references: tuple[str, ...]
    digest: str
    files: dict[str, str]  # the checksum of each file that was read

    def is_current(self, folders: Folders) -> bool:
        """Whether the files still mean what they did."""
        if all(_checksum(Path(file).read_bytes()) == was for file, was in self.files.items()):
            return True
        _read.cache_clear()
        return code_of.__wrapped__(tuple(self.references), folders).digest == self.digest


@functools.cache
def code_of(references: tuple[str, ...], folders: Folders = ()) -> Code:
    """A reference with nothing after its colon stands for a whole module."""
    reach = _Reach()
    for reference in references:
        source, _, name = reference.rpartition(":")
        module, inner = locate(source, folders)
        reach.named.add(module)
        reach.need(module, (*inner, *filter(None, name.split("."))))
    # Files count in the order in which they are reached, and not by where they lie.
    texts = [
        [each.text for each in _read(file)[1] if each in reach.taken] or _read(file)[0]
        for file in reach.files
        if file.suffix not in (".py", ".pyi") or not reach.taken.isdisjoint(_read(file)[1])
    ]
    files = {str(file): _read(file)[0] for file in reach.files}
    return Code(references, _checksum(repr(texts).encode())[:20], files)


def _checksum(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


@functools.cache
def _read(file: Path) -> tuple[str, list[Statement]]:
    """A file's checksum, and its statements unless it is compiled."""
    contents = file.read_bytes()
    if file.suffix not in (".py", ".pyi"):
        return _checksum(contents), []
    try:
        return _checksum(contents), statements(contents, is_ours(file) and file.suffix == ".py")
    except SyntaxError as error:
        raise InputError(f"{file.name}, line {error.lineno}: {error.msg}") from None


class _Reach:
    """The statements that some names depend on."""

    def __init__(self) -> None:
        self.named: set[Path] = set()  # these count even if they are installed
        self.files: dict[Path, None] = {}
        self.taken: set[Statement] = set()
        self._asked: set[tuple[Path, Chain]] = set()

    def need(self, module: Path, chain: Chain) -> None:
        """Take what `chain` stands for in the module; if it is empty, the whole module."""
        chain = chain[:_LONGEST_CHAIN]
        if (module, chain) in self._asked:
            return
        self._asked.add((module, chain))
        if file := source_file(module):
            self.files[file] = None
            for statement in _read(file)[1]:
                if self._is_needed(statement, file, chain):
                    if not (chain and file.suffix == ".pyi"):  # a stub only shows the way
                        self._take(statement, module)
                    self._follow(statement, module, chain)
                elif not is_ours(file):
                    self._run_imports(statement, module)
        if chain and (inner := submodule(module, chain[0])):
            self.need(inner, chain[1:])

    def _is_needed(self, statement: Statement, file: Path, chain: Chain) -> bool:
        if not chain or chain[0] in statement.defines or not statement.defines:
            return True
        # Calling the user's own code may change anything, as a registering decorator does.
        return not is_ours(file) and any(
            each.defines & statement.calls_on_import
            and all(self._users_module(file, bound) for bound in each.imports)
            for each in (_read(file)[1] if statement.calls_on_import else ())
        )

    def _take(self, statement: Statement, module: Path) -> None:
        if statement in self.taken:
            return
        self.taken.add(statement)
        if is_ours(module):
            for bound in statement.imports:
                self._need_import(module, bound, ())
            return
        self._run_imports(statement, module)
        for name in statement.named_modules:
            self._need_import(module, Import("", name), ())
        for chain in [(), *statement.uses] if statement.is_reflective else statement.uses:
            self.need(module, chain)
            if chain:
                self._follow(statement, module, chain)

    def _follow(self, statement: Statement, module: Path, chain: Chain) -> None:
        """Go on into another module, if the statement imports the chain's first name from it."""
        for bound in statement.imports:
            if bound.name == "*" or chain[:1] == (bound.name,):
                self._need_import(module, bound, chain if bound.name == "*" else chain[1:])
            elif not chain and self._users_module(module, bound):
                self._need_import(module, bound, ())

    def _run_imports(self, statement: Statement, module: Path) -> None:
        """Even a module whose names are not used may act as it is imported."""
        for bound in statement.imports:
            if (source := self._users_module(module, bound)) is not None:
                inner = bound.target if bound.level else bound.target[1:]
                for name in inner:
                    self.need(source, (_NO_NAME,))
                    source = submodule(source, name) or source
                self.need(source, (_NO_NAME,))

    def _need_import(self, module: Path, bound: Import, rest: Chain) -> None:
        if source := self._source(module, bound):
            self.need(source, (*(bound.target if bound.level else bound.target[1:]), *rest))

    def _users_module(self, module: Path, bound: Import) -> Path | None:
        source = self._source(module, bound)
        return None if source is None or is_ours(source) else source

    def _source(self, module: Path, bound: Import) -> Path | None:
        """The module or package that an import starts from, if its code counts."""
        folder = module if module.is_dir() else module.parent
        if bound.level:
            return [folder, *folder.parents][bound.level - 1]
        name = bound.target[0]
        if not name.isidentifier() or (is_ours(module) and name != "chaosep"):
            return None
        found, beside = top_level(name), folder / f"{name}.py"
        if module in self.named and beside not in (found, module) and beside.is_file():
            raise InputError(
                f"{module.name} imports '{name}', which is another module than {beside}; "
                "rename that file"
            )
        counts = found and (is_ours(found) or found in self.named or not is_installed(found))
        return found if counts else None
