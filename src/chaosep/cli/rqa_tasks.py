"""What `chaosep rqa` can compute from a series, and how it shows each result."""

from typing import TYPE_CHECKING, Any, ClassVar

import chaosep as cs
from chaosep.cli.outputs import wide_table
from chaosep.cli.rqa_series import Series
from chaosep.errors import InputError
from chaosep.parameters import Options
from chaosep.recurrence.options import (
    DistanceOptions,
    IntervalOptions,
    NetworkOptions,
    PlotOptions,
    RqaOptions,
    SignificanceOptions,
)

if TYPE_CHECKING:
    import xarray as xr
    from matplotlib.figure import Figure

NUMBER = "{:.5g}".format
ON_DETERMINISM = (
    "A high DET alone shows no determinism: smooth noise has it too. "
    "To ask whether a recording is chaotic, use `chaosep diagnose`."
)
_SIDE_BY_SIDE, _MOST_ROWS = 6, 24


class Task:
    """One way to analyse a series, with the options that were typed for it."""

    flag: ClassVar[str] = ""  # that asks for it
    model: ClassVar[type[Options]]

    def __init__(self, series: Series, options: dict[str, Any]) -> None:
        self.data, self.relation, self.options = series.data, series.relation, options

    def compute(self) -> "xr.Dataset":
        raise NotImplementedError

    def figure(self, result: "xr.Dataset") -> "Figure":
        raise NotImplementedError

    def table(self, result: "xr.Dataset") -> Any:
        """What CSV holds."""
        return _table(result)

    def text(self, result: "xr.Dataset") -> str:
        return _text(self.table(result))

    def remarks(self, result: "xr.Dataset") -> list[str]:
        return []


class Measures(Task):
    model = RqaOptions

    def compute(self) -> "xr.Dataset":
        return cs.rqa(self.data, **self.options | self.relation)

    def figure(self, result: "xr.Dataset") -> "Figure":
        if result["RR"].dims:
            return cs.plots.measures(result)
        shaping = {key: self.options[key] for key in self.options.keys() & PlotOptions.model_fields}
        return cs.plots.recurrence_plot(self.data, **shaping | self.relation)

    def table(self, result: "xr.Dataset") -> Any:
        return _table(result.drop_dims("length", errors="ignore"))

    def remarks(self, result: "xr.Dataset") -> list[str]:
        lacking = result.attrs.get("no_interval", "").splitlines()
        return [*(f"No interval for {line}." for line in lacking), ON_DETERMINISM]


class _ByMeasure(Task):
    """A function that takes one series and gives a row for each measure; run on each column."""

    function: ClassVar[str]

    def compute(self) -> "xr.Dataset":
        import xarray as xr

        function, columns = getattr(cs, self.function), self.data.dims[-1]
        if self.data.ndim != 2 or columns == "variable":
            return function(self.data, **self.options | self.relation)
        results = []
        for k in range(self.data.sizes[columns]):
            own = {
                name: each[:, k] if each.ndim == 2 else each for name, each in self.relation.items()
            }
            results.append(function(self.data[:, k], **self.options | own))
        return xr.concat(results, self.data[columns], combine_attrs="drop_conflicts")

    def table(self, result: "xr.Dataset") -> Any:
        return _table(result.drop_dims("surrogate", errors="ignore"))

    def text(self, result: "xr.Dataset") -> str:
        shared = result.drop_dims("measure")
        rows = self.table(result).drop(columns=list(shared))
        if "reason" in rows:  # words read better from the left
            rows["reason"] = rows["reason"].str.ljust(rows["reason"].str.len().max())
        lines = rows.to_string(index=False, float_format=NUMBER, na_rep="", justify="left")
        shown = "\n".join(line.rstrip() for line in lines.splitlines())
        return f"{shown}\n{_text(_table(shared))}"


class Significance(_ByMeasure):
    flag, model, function = "significance", SignificanceOptions, "rqa_significance"

    def figure(self, result: "xr.Dataset") -> "Figure":
        return cs.plots.significance(result)

    def table(self, result: "xr.Dataset") -> Any:
        import numpy as np

        typical = np.ma.median(np.ma.masked_invalid(result["null"].values), axis=-2)
        median = result["observed"].copy(data=np.ma.filled(typical, np.nan))
        return super().table(result[["observed"]].assign(surrogate_median=median).merge(result))

    def remarks(self, result: "xr.Dataset") -> list[str]:
        null = f"Null hypothesis: {result.null_hypothesis}; {result.sizes['surrogate']} surrogates."
        return [null, *result.attrs.get("caution", "").splitlines(), ON_DETERMINISM]


class Intervals(_ByMeasure):
    flag, model, function = "intervals", IntervalOptions, "rqa_intervals"

    def figure(self, result: "xr.Dataset") -> "Figure":
        return cs.plots.measures(result)

    def remarks(self, result: "xr.Dataset") -> list[str]:
        return [ON_DETERMINISM]


class Network(Task):
    flag, model = "network", NetworkOptions

    def compute(self) -> "xr.Dataset":
        return cs.recurrence_network(self.data, **self.options | self.relation)

    def figure(self, result: "xr.Dataset") -> "Figure":
        return cs.plots.network(result)

    def text(self, result: "xr.Dataset") -> str:
        return _text(_table(result.drop_dims("time")))


class Distances(Task):
    flag, model = "distances", DistanceOptions

    def compute(self) -> "xr.Dataset":
        if self.data.ndim > 1 and "variable" not in self.data.dims:
            raise InputError("--distances takes one series; give --column or --trajectory")
        matrix = cs.distance_matrix(self.data, **self.options | self.relation)
        used = {name: matrix.attrs[name] for name in ("embedding", "delay", "bin_width")}
        return matrix.to_dataset(name="distance").assign(used).assign_attrs(matrix.attrs)

    def figure(self, result: "xr.Dataset") -> "Figure":
        return cs.plots.distance_plot(self.data, **self.options | self.relation)

    def table(self, result: "xr.Dataset") -> Any:
        return wide_table(result["distance"])

    def text(self, result: "xr.Dataset") -> str:
        matrix = result["distance"]
        extremes = {"median": matrix.median(), "largest": matrix.max()}
        return _text(_table(result.drop_dims(matrix.dims).assign(extremes)))


def _table(result: "xr.Dataset") -> Any:
    if result.dims:
        return result.to_dataframe().reset_index()
    return result.expand_dims("row").to_dataframe()


def _text(table: Any) -> str:
    if len(table) <= _SIDE_BY_SIDE:
        return table.T.to_string(header=False, float_format=NUMBER)
    return table.to_string(index=False, float_format=NUMBER, max_rows=_MOST_ROWS)
