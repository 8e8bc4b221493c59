"""The test for coupling as a stage of a study, which may have simulated more than two variables."""

from typing import Any

import xarray as xr

from chaosep.coupled.analysis import coupling
from chaosep.intake.series import labelled
from chaosep.labelled import Data


def coupling_of(data: Data, pair: list[str] | None, **options: Any) -> xr.Dataset:
    return coupling(labelled(data).sel(variable=pair) if pair else data, **options)
