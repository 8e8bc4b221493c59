"""What the commands that analyse a file share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import chaosep as cs
from chaosep.cli.arguments import given
from chaosep.cli.outputs import Outputs
from chaosep.errors import InputError
from chaosep.io.options import ReadOptions
from chaosep.parameters import Options
from chaosep.provenance import provenance, with_lineage

if TYPE_CHECKING:
    import xarray as xr

FORMATS = "Text, a workbook, netCDF, HDF5, Zarr, .npy, .npz, .mat, .wav or .edf"
File = Annotated[Path, Parameter(help=f"{FORMATS}.")]
NO_OUTPUTS = Outputs()


class Analysis:
    """The `data` of a file, and the `options` of the method that is to be applied to it."""

    def __init__(self, file: Path, outputs: Outputs, typed: dict[str, Any], model: type[Options]):
        from chaosep.intake.gaps import skipping_offered  # slow to import

        self.options = given(typed, model)
        model(**self.options)  # mistakes show before a large file is read
        outputs.check(file)
        self._file, self._reading = file, given(typed, ReadOptions)
        with skipping_offered("gaps" in model.model_fields):
            self.data = cs.read(file, **self._reading).load()

    @contextmanager
    def naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self._file}: {error}") from None

    def recorded(self, result: "xr.Dataset") -> "xr.Dataset":
        reading = provenance("read", {"path": str(self._file), **self._reading})
        return result.assign_attrs(with_lineage(result.attrs, [reading]))

    def summary(self, *lines: str) -> str:
        return "\n".join([f"Read {self.data.attrs['reading']}", *lines])
