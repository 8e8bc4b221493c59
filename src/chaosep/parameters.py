"""Validated parameters.

Each default, bound and description stands once, in an `Options` model. Function signatures, the
study schema and the reference pages all derive from those models.
"""

import contextlib
import difflib
import functools
import inspect
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any, Concatenate, ParamSpec, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from chaosep.errors import InputError


def as_number(value: Any) -> Any:
    """Read `5e-5` and `8/3`, which YAML leaves as text. Other values pass unchanged."""
    if getattr(value, "ndim", None) == 0:  # such as a number that an earlier result reported
        value = value.item()
    if isinstance(value, bool):
        raise ValueError(f"should be a number, not {value}")
    if isinstance(value, str):
        with contextlib.suppress(ValueError, ArithmeticError):
            return float(Fraction(value) if "/" in value else value)
    return value


_NUMBER = BeforeValidator(as_number)
Real = Annotated[float, _NUMBER]
Positive = Annotated[float, Field(gt=0), _NUMBER]
NonNegative = Annotated[float, Field(ge=0), _NUMBER]
Share = Annotated[float, Field(gt=0, le=1), _NUMBER]
Count = Annotated[int, Field(ge=1), _NUMBER]
Natural = Annotated[int, Field(ge=0), _NUMBER]
Seed = Annotated[int, Field(ge=0, lt=2**63), _NUMBER]


def rising(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise ValueError(f"give the lower end first, not {ends}")
    return ends


def suggestion(word: object, valid: Iterable[str]) -> str:
    """The end of an error message: the valid word that is nearest to `word`."""
    spellings = {each.lower(): each for each in valid}
    nearest = difflib.get_close_matches(str(word).lower(), spellings, n=1, cutoff=0)
    return f"did you mean '{spellings[nearest[0]]}'?" if nearest else "none is allowed here"


def explain(error: ValidationError, prefix: str = "") -> str:
    """One line for each invalid value, starting with its dotted key."""
    return "\n".join(dict.fromkeys(_line(problem, prefix) for problem in error.errors()))


def _line(problem: ErrorDetails, prefix: str) -> str:
    context = problem.get("ctx", {})
    key = ".".join(str(part) for part in (prefix, *problem["loc"], context.get("key", "")) if part)
    if problem["type"] == "value_error":
        reason = str(context["error"])
    elif problem["type"] in ("unknown_key", "missing"):
        reason = problem["msg"].replace("Field required", "is required")
    else:
        reason = f"{problem['msg'].removeprefix('Input ')}, not {problem['input']!r:.80}"
    return f"{key}: {reason}" if key else reason


class Options(BaseModel):
    """An immutable set of keyword options that refuses unknown keys and impossible values."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    if not TYPE_CHECKING:  # type checkers should see the fields as the signature

        def __init__(self, **values):
            try:
                super().__init__(**values)
            except ValidationError as error:
                raise InputError(explain(error)) from None

        # Nested models bypass this __init__, so that their errors keep the whole key.
        __init__.__pydantic_base_init__ = True

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, dict):
            for key in values:
                if key not in _keys(cls):
                    hint = suggestion(key, _keys(cls))
                    raise PydanticCustomError("unknown_key", f"unknown key; {hint}", {"key": key})
        return values


@functools.cache
def _keys(model: type[Options]) -> frozenset[str]:
    return frozenset(field.alias or name for name, field in model.model_fields.items())


P = ParamSpec("P")
Model = TypeVar("Model", bound=Options)
Subject = TypeVar("Subject")
Result = TypeVar("Result")


def takes(
    model: Callable[P, Model],
) -> Callable[[Callable[[Subject, Model], Result]], Callable[Concatenate[Subject, P], Result]]:
    """Turn `function(subject, options)` into `function(subject, *, <the model's fields>)`."""
    fields = model.model_fields  # type: ignore[attr-defined]

    def decorate(
        function: Callable[[Subject, Model], Result],
    ) -> Callable[Concatenate[Subject, P], Result]:
        signature = inspect.signature(function)
        first = next(iter(signature.parameters.values()))

        @functools.wraps(function)
        def wrapper(*arguments: Any, **options: Any) -> Result:
            subjects = (*arguments, options.pop(first.name)) if first.name in options else arguments
            if len(subjects) != 1:
                raise TypeError(f"{function.__name__}() takes {first.name}, then keywords only")
            return function(subjects[0], model(**options))  # type: ignore[call-arg]

        keywords = [
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=inspect.Parameter.empty if field.is_required() else field.default,
            )
            for name, field in fields.items()
        ]
        wrapper.__signature__ = signature.replace(parameters=[first, *keywords])  # type: ignore[attr-defined]
        wrapper.options = model  # type: ignore[attr-defined]
        descriptions = (f"    {name}: {field.description}" for name, field in fields.items())
        wrapper.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Options:", *descriptions])
        return wrapper

    return decorate
