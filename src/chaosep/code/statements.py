"""A source file as top-level statements, free of comments, docstrings and layout."""

import ast
import functools
from collections.abc import Iterator
from dataclasses import dataclass

Chain = tuple[str, ...]  # a.b.c

# Code that mentions these can reach any name of its module.
_REFLECTIVE = {"globals", "eval", "exec", "__name__", "__import__"}
_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef


@dataclass(frozen=True)
class Import:
    """`name` stands for `target`, which is sought `level` packages up, or at the top if 0."""

    name: str
    target: Chain
    level: int = 0


@dataclass(eq=False)
class Statement:
    node: ast.AST

    @functools.cached_property
    def text(self) -> str:
        return ast.unparse(self.node)

    @functools.cached_property
    def defines(self) -> set[str]:
        """The names that it binds; none if it does anything else, such as change an object."""
        node = self.node
        if isinstance(node, _DEFINITIONS):
            return {node.name}
        if isinstance(node, ast.Import | ast.ImportFrom):
            return {each.name for each in self.imports} - {"*"}
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            parts = [part for each in targets for part in getattr(each, "elts", [each])]
            if all(isinstance(part, ast.Name) for part in parts):
                return {part.id for part in parts}
        return set()

    @functools.cached_property
    def imports(self) -> list[Import]:
        return [each for node in _nested(self.node) for each in _imports(node)]

    @functools.cached_property
    def uses(self) -> list[Chain]:
        return list(dict.fromkeys(_chains(self.node)))

    @functools.cached_property
    def calls_on_import(self) -> set[str]:
        """The first names of what it calls as the module is imported."""
        return {chain[0] for node in _called(self.node) if (chain := _chain(node))}

    @functools.cached_property
    def named_modules(self) -> list[Chain]:
        """Those in calls such as `import_module("helpers")`."""
        return [
            tuple(str(node.args[0].value).split("."))
            for node in ast.walk(self.node)
            if isinstance(node, ast.Call) and _chain(node.func)[-1:] == ("import_module",)
            if node.args and isinstance(node.args[0], ast.Constant)
        ]

    @property
    def is_reflective(self) -> bool:
        return any(chain[0] in _REFLECTIVE for chain in self.uses)


def statements(source: bytes, whole: bool) -> list[Statement]:
    """With `whole`, the file is one statement. Otherwise each imported name has its own."""
    tree = ast.parse(source)
    for node in _nested(tree):
        if isinstance(node, (ast.Module, *_DEFINITIONS)):
            node.body = [each for each in node.body if not _is_remark(each)]
    if whole:
        return [Statement(tree)]
    nodes = [node for node in tree.body if not _is_main_guard(node)]
    return [Statement(part) for node in nodes for part in _one_name_each(node)]


def _is_remark(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_main_guard(node: ast.stmt) -> bool:
    is_plain_if = isinstance(node, ast.If) and not node.orelse
    return is_plain_if and ast.unparse(node.test) == "__name__ == '__main__'"  # type: ignore[attr-defined]


def _one_name_each(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.Import):
        return [ast.Import([alias]) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]
    return [node]


def _nested(node: ast.AST) -> Iterator[ast.AST]:
    """The statements within, without the expressions, which are many."""
    yield node
    for block in "body", "orelse", "handlers", "finalbody", "cases":
        for inner in getattr(node, block, ()):
            yield from _nested(inner)


def _imports(node: ast.AST) -> Iterator[Import]:
    if isinstance(node, ast.ImportFrom):
        module = tuple(node.module.split(".")) if node.module else ()
        for alias in node.names:
            target = module if alias.name == "*" else (*module, alias.name)
            yield Import(alias.asname or alias.name, target, node.level)
    elif isinstance(node, ast.Import):
        for alias in node.names:
            parts = tuple(alias.name.split("."))
            yield Import(alias.asname, parts) if alias.asname else Import(parts[0], parts[:1])


def _chain(node: ast.AST) -> Chain:
    if isinstance(node, ast.Attribute) and (owner := _chain(node.value)):
        return (*owner, node.attr)
    return (node.id,) if isinstance(node, ast.Name) else ()


def _chains(node: ast.AST) -> Iterator[Chain]:
    if chain := _chain(node):
        yield chain
    else:
        for inner in ast.iter_child_nodes(node):
            yield from _chains(inner)


def _called(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Call):
        yield node.func
    decorators = getattr(node, "decorator_list", [])
    yield from decorators
    is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    for inner in [*decorators, node.args] if is_function else ast.iter_child_nodes(node):  # type: ignore[attr-defined]
        yield from _called(inner)
