"""Where a run ended, kept in its result's attributes so that another can go on from there."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array

_RECORD, _STATE = "end", "end_state"


@dataclass(frozen=True)
class Clock:
    """The times of an orbit's samples, and the age of its turning frame at each."""

    interval: float
    age: float  # at sample 0
    origin: float = 0.0  # the time of sample `first`
    first: int = 0

    def times(self, samples: Any) -> Any:
        return self.origin + (samples - self.first) * self.interval

    def ages(self, samples: Any) -> Any:
        return self.age + samples * self.interval


@dataclass(frozen=True)
class Ending:
    state: Array  # the inner one
    sample: int  # the number of the last
    clock: Clock
    system: dict[str, Any]
    options: dict[str, Any]  # those that a run which goes on inherits
    stream: dict[str, Any]  # the state of the noise's generator
    checksum: int = 0  # of the last sample, by which an edit shows

    @property
    def time(self) -> float:
        return self.clock.times(self.sample)

    def attributes(self) -> dict[str, Any]:
        record = {name: value for name, value in vars(self).items() if name != "state"}
        return {_RECORD: json.dumps(record, default=vars), _STATE: self.state.copy()}

    @classmethod
    def of(cls, result: xr.Dataset) -> "Ending | None":
        """None if the result has none, or has been cut short of it."""
        if _RECORD not in result.attrs or "time" not in result.coords:
            return None
        record = json.loads(result.attrs[_RECORD])
        record["clock"] = Clock(**record["clock"])
        ending = cls(np.array(result.attrs[_STATE], float, ndmin=1), **record)
        return ending if result["time"].values.ravel()[-1:].tolist() == [ending.time] else None
