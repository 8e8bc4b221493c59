"""Where a command's result goes: the terminal, JSON, a file, a figure."""

import json
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from chaosep.errors import InputError

if TYPE_CHECKING:
    import xarray as xr
    from matplotlib.figure import Figure

_SUFFIXES = {"output": (".nc", ".csv"), "plot": (".png", ".pdf", ".svg")}


@Parameter(name="*", group="Output", negative=())
@dataclass(kw_only=True)
class Outputs:
    """
    Parameters
    ----------
    output
        Write the result as .nc or .csv.
    plot
        Draw it as .png, .pdf or .svg.
    json
        Print one JSON object in place of the summary.
    force
        Replace files that exist.
    """

    output: Annotated[Path | None, Parameter(alias="-o")] = None
    plot: Path | None = None
    json: bool = False
    force: bool = False

    def check(self, source: Path | None = None) -> None:
        """Refuse what could not be written, before any work is done."""
        for option, suffixes in _SUFFIXES.items():
            if (path := getattr(self, option)) is None:
                continue
            if source and path.exists() and source.exists() and path.samefile(source):
                raise InputError(
                    f"{path} is the input, which is never replaced; choose another name"
                )
            if path.suffix.lower() not in suffixes or path.is_dir():
                raise InputError(
                    f"{path}: --{option} takes a file name ending in {' or '.join(suffixes)}"
                )
            if path.exists() and not self.force:
                raise InputError(f"{path} exists; give --force to replace it")

    def deliver(
        self,
        result: "xr.Dataset",
        summary: str,
        numbers: "xr.Dataset",
        table: Callable[[], Any],
        figure: Callable[[], "Figure"],
    ) -> None:
        """`numbers` is what JSON shows, and `table()` what CSV does."""
        if self.output and self.output.suffix.lower() == ".csv":
            from chaosep.io.tables import save_csv

            save_csv(table(), self.output)
        elif self.output:
            from chaosep.io.netcdf import save

            save(result, self.output)
        if self.plot:
            from chaosep.plots.style import save as save_figure

            save_figure(figure(), self.plot)
        print(summary, file=sys.stderr if self.json else sys.stdout)
        if self.json:
            values = {str(name): _plain(each.values) for name, each in numbers.variables.items()}
            print(json.dumps(values))


def _plain(values: Any) -> Any:
    """Nested lists that strict JSON can hold: no NaN, and dates and complex numbers as text."""
    if hasattr(values, "dtype"):
        values = (values.astype(str) if values.dtype.kind in "MmOc" else values).tolist()
    if isinstance(values, list):
        return [_plain(each) for each in values]
    return None if isinstance(values, float) and not math.isfinite(values) else values


def wide_table(series: "xr.DataArray", prefix: str = "") -> Any:
    """A row for each time, and a column for each of the other coordinate's values."""
    table: Any = series.to_pandas()
    return table.rename(columns=lambda label: f"{prefix}{label}").reset_index()
