"""The sections that any experiment may have: its system, its data, its figure and its claims."""

import functools
import inspect
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    PlainValidator,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError

from chaosep.code.loading import load
from chaosep.code.modules import Folders
from chaosep.io.options import ReadOptions
from chaosep.parameters import Options, Real, as_number, suggestion
from chaosep.systems.base import GridField, LowDimensional, System
from chaosep.systems.catalogue import SYSTEMS, AnySystem


def of_kind(kinds: Mapping[str, type[Options]], values: Any, folders: Folders = ()) -> Any:
    """Validate a section by the model that its `kind` names."""
    if not isinstance(values, dict):
        raise ValueError(f"should be a section such as {{kind: {next(iter(kinds))}}}")
    kind = values.get("kind")
    if not isinstance(kind, str) or kind not in kinds:
        problem = f"'{kind}' is unknown; {suggestion(kind, kinds)}" if kind else "is required."
        raise PydanticCustomError(
            "unknown_key", f"{problem} Kinds: {', '.join(kinds)}", {"key": "kind"}
        )
    return kinds[kind].model_validate(values, context=folders)


class OwnSystem(BaseModel, extra="allow"):
    """A `Flow`, `Map`, `SpectralField` or `GridField` of yours. Its fields are the other keys."""

    kind: str = Field(pattern=":", description="`file.py:Class`, or `package.module:Class`.")


def _system(values: Any, info: ValidationInfo) -> Any:
    kind = values.get("kind") if isinstance(values, dict) else None
    if not (isinstance(kind, str) and (":" in kind or ".py" in kind)):
        return of_kind(SYSTEMS, values)
    model = _own_system(kind, info.context or ())
    numeric = [name for name, each in model.model_fields.items() if each.annotation in (float, int)]
    fields = {key: as_number(each) if key in numeric else each for key, each in values.items()}
    del fields["kind"]
    return model.model_validate(fields).model_copy(update={"kind": kind})


@functools.cache
def _own_system(reference: str, folders: Folders) -> type[System]:
    model = load(reference, folders)
    if not (inspect.isclass(model) and issubclass(model, GridField | LowDimensional)):
        raise ValueError(
            f"{reference} should be a subclass of cs.Flow, cs.Map, cs.SpectralField or cs.GridField"
        )
    if lacking := model.lacks():
        raise ValueError(f"{reference} has yet to define {', '.join(lacking)}")
    return model


if TYPE_CHECKING:
    NamedSystem = System
else:
    NamedSystem = Annotated[
        Any, PlainValidator(_system, json_schema_input_type=AnySystem | OwnSystem)
    ]
Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)
]


class DataFile(ReadOptions):
    path: str = Field(
        description="Your file, from the working directory or else the study's. "
        "A pattern or a folder makes a cohort."
    )
    table: str | None = Field(
        default=None, description="A cohort's table, with a row for each file."
    )
    shared: bool = Field(
        default=True, description="A cohort's files share the parameters that are estimated."
    )

    def reading(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=set(ReadOptions.model_fields))


class FigureOptions(Options):
    labels: dict[str, str] = Field(
        default={},
        description="Labels for swept keys and for variables; `'$b$'` is set as a symbol.",
    )
    against: str | None = Field(
        default=None, description="The swept key, or the column of a cohort's table, along x."
    )
    title: str | None = Field(default=None, description="Above the panels; else the name.")

    @field_validator("labels")
    @classmethod
    def _have_their_backslashes(cls, labels: dict[str, str]) -> dict[str, str]:
        for key, label in labels.items():
            if "$" in label and not all(part.isprintable() for part in label.split("$")[1::2]):
                raise ValueError(f"{key}: YAML has swallowed a backslash; use 'single quotes'")
        return labels


class StatedClaim(Options):
    claim: str = Field(description="The statement, in words.")
    expected: str | int | float = Field(default="", description="The value to expect.")
    of: str = Field(description="The summary's variable that measures it.")
    over: str | None = Field(default=None, description="Divide by this variable.")
    where: dict[str, Any] = Field(default={}, description="Keep these values of coordinates.")
    take: Literal["median", "mean", "min", "max"] = Field(
        default="median", description="How the points are reduced to one number."
    )
    against: str | None = Field(default=None, description="Or the log–log slope against this.")
    low: Real | None = Field(default=None, description="The least value that bears it out.")
    high: Real | None = Field(default=None, description="The largest.")

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if self.low is None and self.high is None:
            raise ValueError("give low, high or both")
        return self
