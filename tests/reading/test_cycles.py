"""The cycle that `anomalies` removes, in the unit of the time."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from running import CHAOSEP, call

import chaosep as cs

NOISE = np.random.default_rng(0).laplace(size=(480, 3))


def with_cycle(phase, time):
    values = NOISE + 50 * np.outer(np.sin(2 * np.pi * np.asarray(phase)), [1, 2, -1])
    return xr.DataArray(values, {"time": time}, ["time", "channel"])


def assert_only_noise_is_left(result):
    assert result.variance.sum() <= NOISE.var(axis=0).sum()


@pytest.mark.parametrize("days", [1.5, 7, 28, 30, 31])
def test_the_year_goes_at_any_step(days):
    time = pd.date_range("1980", periods=480, freq=f"{int(24 * days)}h")
    phase = (time.day_of_year - 1 + time.hour / 24) / (365 + time.is_leap_year)
    assert_only_noise_is_left(cs.pca(with_cycle(phase, time), anomalies=True))


@pytest.mark.parametrize("period", ["1D", "24h", "1 day", pd.Timedelta(days=1)])
def test_a_period_of_dates_has_a_unit(period):
    field = with_cycle(np.arange(480) / 24, pd.date_range("2020", periods=480, freq="h"))
    assert_only_noise_is_left(cs.pca(field, anomalies=period))
    for bare in 24, 1:
        with pytest.raises(cs.InputError, match="needs a unit"):
            cs.pca(field, anomalies=bare)


def test_the_command_takes_a_number(tmp_path):
    field = with_cycle(np.arange(480) / 12, np.arange(480))
    np.save(tmp_path / "a.npy", field)
    call([CHAOSEP, "ica", "a.npy", "--anomalies", "12", "-o", "a.nc"], tmp_path)
    expected = cs.ica(field, anomalies=12).sources
    np.testing.assert_allclose(cs.load(tmp_path / "a.nc").sources, expected, atol=1e-9)
