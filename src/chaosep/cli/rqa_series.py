"""The series that `chaosep rqa` analyses, and the one that it crosses or joins them with."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from cyclopts import Parameter

import chaosep as cs
from chaosep.errors import InputError

if TYPE_CHECKING:
    import xarray as xr


class Series(NamedTuple):
    data: "xr.DataArray"
    relation: dict[str, Any]  # the option `cross` or `joint`, if any
    remarks: list[str]


@Parameter(name="*", group="Series", negative=())
@dataclass(kw_only=True)
class Selection:
    """
    Parameters
    ----------
    trajectory
        The columns form one state.
    cross
        Compare the states with those of this column, or of this file.
    joint
        Count only the recurrences that this column, or this file, has at the same times.
    other_column
        The column of that other file, if it is not --column.
    other_variable
        The variable of that other file, if it is not --variable.
    """

    trajectory: bool = False
    cross: str | None = None
    joint: str | None = None
    other_column: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None
    other_variable: str | None = None

    @property
    def second(self) -> str | None:
        return self.joint if self.cross is None else self.cross

    @property
    def other_file(self) -> Path | None:
        return Path(self.second) if self.second and Path(self.second).exists() else None

    def check(self) -> None:
        if self.cross is not None and self.joint is not None:
            raise InputError("--cross and --joint exclude each other; give only one")
        if (self.other_column or self.other_variable) and not self.other_file:
            missing = f"{self.second}: there is no such file; " if self.second else ""
            raise InputError(
                f"{missing}--other-column and --other-variable need a file after --cross or --joint"
            )

    def record(self) -> dict[str, Any]:
        """What a result must say of the second series, to be made again."""
        return {name: value for name, value in vars(self).items() if isinstance(value, str)}

    def series(
        self, file: Path, data: "xr.DataArray", reading: dict[str, Any], keep_name: bool = False
    ) -> Series:
        """`data` is what the options of `reading` found in the file."""
        if self.second is None:
            return Series(self._shaped(data, keep_name), {}, [])
        second = self._read_second(file, self.second, reading)
        if not (self.other_file or reading.get("column")):
            data = _without(data, second)
        first, other = self._shaped(data, keep_name), self._shaped(second)
        if not self.trajectory and other.ndim > 1 and other.shape[1:] != first.shape[1:]:
            raise InputError(
                f"{self.second} holds {other[0].size} series, which do not pair off with the "
                f"{first[0].size} of {file}; choose one, of a file with --other-column"
            )
        name = "joint" if self.cross is None else "cross"
        return Series(first, {name: other}, [f"For the {name} plot: {second.attrs['reading']}"])

    def _read_second(self, file: Path, second: str, reading: dict[str, Any]) -> "xr.DataArray":
        if self.other_file:
            columns = self.other_column and self.other_column.split(",")
            own: dict[str, Any] = {"column": columns, "variable": self.other_variable}
            changed = {name: value for name, value in own.items() if value}
            return cs.read(self.other_file, **reading | changed).load()
        changed = {"column": second.split(",")}
        try:
            return cs.read(file, **reading | changed).load()
        except InputError as error:
            raise InputError(f"there is no file '{second}', and as a column of {error}") from None

    def _shaped(self, data: "xr.DataArray", keep_name: bool = False) -> "xr.DataArray":
        if self.trajectory:
            states = data.values.reshape(len(data), -1)
            return type(data)(states, data["time"].coords, ["time", "variable"], attrs=data.attrs)
        data = data.squeeze(drop=not keep_name)
        return data.rename(variable="channel") if "variable" in data.dims else data


def _without(data: "xr.DataArray", second: "xr.DataArray") -> "xr.DataArray":
    """The columns other than those of the second series."""
    columns = data.dims[1]
    is_second = data[columns].isin(second[columns]) if columns in data.coords else None
    if is_second is None or is_second.all():
        raise InputError("the first series is not clear; name it with --column")
    return data[:, ~is_second.values]
