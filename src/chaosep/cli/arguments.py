"""Give a command the options of the library's models, which also parse and check them."""

import inspect
import typing
from collections import defaultdict
from collections.abc import Callable
from typing import Annotated, Any

from cyclopts import Parameter
from pydantic.fields import FieldInfo

from chaosep.parameters import Options

Command = Callable[..., None]
_NOT_OPTIONS = ("cross", "joint", "state_dim")
_TEXT = ("variable", "time", "delimiter", "decimal", "start", "stop")


def with_options(**groups: list[type[Options]]) -> Callable[[Command], Command]:
    """Add the models' fields to a command that takes `**options`, under these headings."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        parameters = {
            name: each for name, each in signature.parameters.items() if name != "options"
        }
        for heading, models in groups.items():
            for name, field in (item for model in models for item in model.model_fields.items()):
                if name not in (*parameters, *_NOT_OPTIONS) and not _names_the_model(field):
                    parameters[name] = _parameter(name, field, heading, _help(name, models))
        command.__signature__ = signature.replace(parameters=list(parameters.values()))  # type: ignore[attr-defined]
        command.__annotations__ = {name: each.annotation for name, each in parameters.items()}
        return command

    return decorate


def _names_the_model(field: FieldInfo) -> bool:
    """Whether it has only one possible value, as the `kind` of a system has."""
    kind = field.annotation
    return typing.get_origin(kind) is typing.Literal and len(typing.get_args(kind)) == 1


def _help(name: str, models: list[type[Options]]) -> str:
    """Where several systems share a heading, it says what the option means to each."""
    if len(models) == 1:
        return _meaning(models[0].model_fields[name])
    kinds = defaultdict(list)
    for fields in (model.model_fields for model in models if name in model.model_fields):
        kinds[_meaning(fields[name])].append(f"`{fields['kind'].default}`")
    return " ".join(f"{', '.join(names)}: {meaning}" for meaning, names in kinds.items())


def _meaning(field: FieldInfo) -> str:
    words = field.description or ""
    for kind in field.annotation, *typing.get_args(field.annotation):
        if typing.get_origin(kind) is typing.Literal:
            words += f" One of: {' | '.join(typing.get_args(kind))}."
    default = None if field.is_required() else field.default
    if default is not False and default not in (None, ()):
        words += f" Default: {f'{default:.6g}' if isinstance(default, float) else default}."
    return words


def _parameter(name: str, field: FieldInfo, heading: str, words: str) -> inspect.Parameter:
    is_flag = field.annotation in (bool, bool | None)
    kind: Any = bool if is_flag else list[str] if name in ("column", "missing") else str
    settings = Parameter(
        help=words,
        group=heading,
        show_default=False,
        allow_leading_hyphen=not is_flag,
        negative_iterable=(),
        negative=() if field.default is False else None,
    )
    annotation = Annotated[kind | None, settings]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def given(options: dict[str, Any], *models: type[Options]) -> dict[str, Any]:
    """The typed options that belong to these models. Commas make a list."""

    def parsed(name: str, value: Any) -> Any:
        is_list = isinstance(value, str) and "," in value and name not in _TEXT
        return value.split(",") if is_list else value

    return {
        name: parsed(name, value)
        for name, value in options.items()
        if value is not None and any(name in model.model_fields for model in models)
    }
