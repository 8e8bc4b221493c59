"""Time and labels of what is passed in Python."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import chaosep as cs

VALUES = np.random.default_rng(2).laplace(size=(400, 3))
WAVE = np.sin(0.21 * np.arange(400))
HOURS = pd.date_range("2022-03-20", periods=400, freq="h")


def along(time, values=VALUES):
    return xr.DataArray(values, {"time": time}, ["time", "channel"][: values.ndim])


@pytest.mark.parametrize("calendar", ["nanoseconds", "noleap", "standard"])
def test_centuries_of_months_keep_their_length(tmp_path, calendar):
    months = pd.date_range("1700", periods=6000, freq="MS", unit="ns")
    if calendar != "nanoseconds":
        months = xr.date_range("0850", periods=6000, freq="MS", calendar=calendar, use_cftime=True)
    series = along(months, np.sin(2 * np.pi * (np.arange(6000) + 0.5) / 60))
    series.to_netcdf(tmp_path / "a.nc")
    for data in series, cs.read(tmp_path / "a.nc"):
        waits = cs.stats.event_intervals(data, threshold=0.5)
        np.testing.assert_allclose(waits, 5 * 365.2, atol=2)  # leap days come whole


@pytest.mark.parametrize("analyse", [cs.rqa, cs.extract, cs.stats.autocorrelation])
@pytest.mark.parametrize(
    "time",
    [
        np.r_[0:200, 230:430],
        np.arange(400) ** 1.5,
        HOURS.insert(400, HOURS[-1] + (HOURS[1] - HOURS[0])).delete(90),
    ],
)
def test_uneven_times_are_refused(analyse, time):
    with pytest.raises(cs.InputError, match="uneven"):
        analyse(along(time))


def test_dates_are_the_time_wherever_they_stand():
    field = xr.DataArray(VALUES.T, {"station": [4, 5, 6], "valid_time": HOURS})
    np.testing.assert_array_equal(cs.pca(field).sources, cs.pca(VALUES).sources)


def test_dates_count_as_text_and_under_another_name():
    days = pd.date_range("2000", periods=401).delete(9)
    for series in (
        along(days.strftime("%F"), WAVE),
        xr.DataArray(WAVE, {"when": ("obs", days)}, "obs"),
    ):
        with pytest.raises(cs.InputError, match="uneven at index 9"):
            cs.rqa(series)


def test_one_column_is_a_series_and_a_few_long_rows_are_refused():
    expected = cs.rqa(WAVE).DET
    assert cs.rqa(WAVE[:, None]).DET == cs.rqa(pd.DataFrame({"a": WAVE})).DET == expected
    for analyse in cs.rqa, cs.ica:
        with pytest.raises(cs.InputError, match="transpose"):
            analyse(VALUES.T)


def test_transform_matches_columns_by_name():
    frame = pd.DataFrame(VALUES, HOURS, ["a", "b", "c"])
    result = cs.ica(frame)
    xr.testing.assert_allclose(cs.transform(result, frame[["c", "a", "b"]]), result.sources)
    with pytest.raises(cs.InputError, match=r"lacks the channels \['b'\]"):
        cs.transform(result, frame.rename(columns={"b": "d"}))


def test_a_trend_in_dates_needs_dates():
    with pytest.raises(cs.InputError, match="time coordinate"):
        cs.transform(cs.ica(along(HOURS), detrend=True), VALUES)


def test_times_with_a_zone_are_utc_and_even_when_the_clocks_change():
    local = HOURS.tz_localize("UTC").tz_convert("Europe/Rome")
    frame = pd.DataFrame(VALUES, columns=["a", "b", "c"])
    for data in frame.set_index(local), frame.assign(when=local), along(local):
        np.testing.assert_array_equal(cs.pca(data, anomalies="1D").time, HOURS)
    assert cs.rqa(pd.Series(WAVE, local)).DET == cs.rqa(WAVE).DET
