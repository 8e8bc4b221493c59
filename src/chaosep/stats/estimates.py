"""A fitted number with its uncertainty, or with the reason why the data does not bear it."""

from dataclasses import dataclass

import numpy as np
import scipy
import xarray as xr

from chaosep.labelled import described


@dataclass(frozen=True)
class Estimate:
    name: str
    value: float
    error: float
    freedom: float  # the degrees of freedom of the error
    span: tuple[float, float]
    count: int
    reason: str

    def supported(self, value: float) -> float:
        return np.nan if self.reason else value

    def variables(self) -> dict[str, xr.Variable]:
        name, value, error = self.name, self.supported(self.value), self.supported(self.error)
        reach = scipy.special.stdtrit(max(self.freedom, 1), 0.975) * error
        interval = [value - reach, value + reach]
        return {
            name: described((), value, f"fitted {name}"),
            "error": described((), error, f"standard error of the {name}"),
            "interval": described("bound", interval, f"95% confidence interval of the {name}"),
            "low": described((), self.span[0], "lower end of the fitted range"),
            "high": described((), self.span[1], "upper end of the fitted range"),
            "count": described((), self.count, "number of values in the range"),
        }
