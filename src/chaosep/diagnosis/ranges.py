"""An estimate with the range that the record allows."""

import math
from typing import NamedTuple


class Ranged(NamedTuple):
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def __str__(self) -> str:
        return f"{self.value:.3g} ({self.low:.3g} to {self.high:.3g})"

    def divided(self, unit: float) -> "Ranged":
        return Ranged(*(each / unit for each in self))
