"""Times that are rounded, written oddly or repeated, and what is said about them."""

import re

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import io

import chaosep as cs
from chaosep.cli.analysis import NO_OUTPUTS, Analysis
from chaosep.parameters import Options

FRAME = pd.DataFrame(np.random.default_rng(5).normal(size=(400, 2)).round(4), columns=["a", "b"])
UTC = pd.date_range("2021-10-25", periods=400, freq="h")
GONE = range(100, 130)


@pytest.fixture
def read(tmp_path):
    def written_and_read(frame, **options):
        frame.to_csv(tmp_path / "a.csv", index=False)
        return cs.read(tmp_path / "a.csv", **options)

    return written_and_read


def timed(time, name="time"):
    return pd.concat([pd.Series(time, name=name), FRAME], axis=1)


def in_python(frame):
    series = frame.set_index(frame.columns[0]).a
    return [frame, series, series.to_xarray(), frame.to_xarray()]


@pytest.mark.parametrize("layout", ["%F %T %Z", "%a %b %d %T %Z %Y"])
@pytest.mark.parametrize("zone", ["Europe/Paris", "Europe/London", "America/Denver"])
def test_zones_by_name_become_utc(read, zone, layout):
    frame = timed(UTC.tz_localize("UTC").tz_convert(zone).strftime(layout))
    np.testing.assert_array_equal(read(frame).time, UTC)


@pytest.mark.parametrize(
    "time",
    [
        UTC.strftime("%F %T JST"),
        pd.date_range("2020-01-01 23:59", periods=400, freq="s").strftime("%T"),
        [f"{k / 8:g} sec" for k in range(400)],
    ],
)
def test_a_gap_in_written_times_is_refused_by_every_route(read, time):
    frame = timed(time).drop(GONE).reset_index(drop=True)
    with pytest.raises(cs.InputError, match="uneven at row 102"):
        read(frame)
    for data in in_python(frame):
        with pytest.raises(cs.InputError, match="uneven at index 100"):
            cs.rqa(data)


@pytest.mark.parametrize(
    ("name", "layout"), [("time", "day %j hour %H"), ("stamp", "%F %T XYZT"), ("Date", "%Y_%j_%H")]
)
def test_a_time_that_cannot_be_read_is_refused(read, name, layout):
    frame = timed(UTC.strftime(layout), name)
    for table in frame, frame.assign(n=range(400)):
        with pytest.raises(cs.InputError, match="give time as none"):
            read(table)
    for data in in_python(frame)[:3]:
        with pytest.raises(cs.InputError, match="seems to hold times"):
            cs.rqa(data)
    np.testing.assert_array_equal(read(frame, time="none"), FRAME)
    assert read(frame.assign(seconds=np.arange(400) / 4)).time[4] == 1


def test_labels_and_latencies_are_no_times(read):
    labels = {"day": ["Mon", "Tue"] * 200, "id": [f"s{k}" for k in range(400)]}
    assert "time" not in read(FRAME.assign(**labels)).coords
    assert "time" not in read(timed([f"{k * 7 % 11} ms" for k in range(400)], "latency")).coords


@pytest.mark.parametrize("unit", ["sec", "min", "hr"])
def test_elapsed_times_with_six_figures(read, unit):
    time = 98 + np.arange(400) / 128
    data = read(timed([f"{each:g} {unit}" for each in time]))
    np.testing.assert_allclose(data.time, time, atol=1e-3)
    np.testing.assert_array_equal(data, FRAME)


@pytest.mark.parametrize("rate", [128, 256, 300, 600])
@pytest.mark.parametrize("gone", [[], [200], GONE])
def test_dates_rounded_to_milliseconds(read, rate, gone):
    dates = (UTC[0] + pd.to_timedelta(np.arange(400) / rate, "s")).round("ms")
    data = read(timed(dates).drop(gone), gaps="skip")
    assert len(data) == 400
    assert np.flatnonzero(data[:, 0].isnull()).tolist() == list(gone)


def test_the_step_is_the_mean_one_and_in_a_natural_unit(read):
    assert "step is 0.00781" in read(timed((np.arange(400) / 128).round(3))).reading
    assert "days (4 ms)" in read(timed(pd.date_range("2020", periods=400, freq="4ms"))).reading
    assert "step is 1 days." in read(timed(pd.date_range("2020", periods=400))).reading


def test_only_one_clock_is_said_to_be_the_time(read):
    reading = read(timed(UTC).assign(record=range(400), end=UTC + pd.Timedelta("1h"))).reading
    assert re.findall(r"(\w+) is taken as time", reading) == ["time"]
    assert set(re.findall(r"(\w+) is another clock", reading)) == {"record", "end"}


@pytest.mark.parametrize("time", [UTC, np.arange(400) / 4])
@pytest.mark.parametrize("labels", [["a", "b"], [17, 4]])
@pytest.mark.parametrize("order", ["time", "site"])
def test_a_long_table_is_refused(read, time, labels, order):
    wide = FRAME.set_axis(pd.Index(time, name="time")).set_axis(
        pd.Index(labels, name="site"), axis=1
    )
    stacked = wide.stack().rename("x")
    long = stacked.reset_index().sort_values(order, kind="stable")
    with pytest.raises(cs.InputError, match=r"values of site.*pivot"):
        read(long, uneven=True)
    for data in long, long.set_index("time"), stacked, stacked.to_frame():
        with pytest.raises(cs.InputError, match="pivot"):
            cs.pca(data)
    assert len(read(long, time="none", column="x")) == 800


def test_coarse_times_are_no_long_table(read):
    assert len(read(timed(np.arange(400) // 4).assign(on=[0, 1] * 200), uneven=True)) == 400


@pytest.mark.parametrize("time", [None, UTC, UTC - UTC[0], np.arange(400) / 3, UTC[::-1]])
def test_the_longest_whole_stretch_is_named(read, time):
    frame = FRAME.copy() if time is None else timed(time).drop(range(350, 360))
    frame.loc[[20, 300], "a"] = np.nan
    with pytest.raises(cs.InputError, match="gaps as skip") as refusal:
        read(frame)
    start, stop = re.search(r"start (\S+), stop ([^\s;]+)", str(refusal.value)).groups()
    np.testing.assert_array_equal(
        np.sort(read(frame, start=start, stop=stop)[:, 0]), np.sort(FRAME.a[21:300])
    )


def test_a_method_that_cannot_skip_gaps_does_not_advise_it(tmp_path):
    frame = timed(np.arange(400) / 4).drop(GONE)
    frame.to_csv(tmp_path / "a.csv", index=False)
    for call in (
        lambda: cs.score_angles(frame),
        lambda: cs.score_angles(cs.read(tmp_path / "a.csv", gaps="skip")),
        lambda: Analysis(tmp_path / "a.csv", NO_OUTPUTS, {}, Options),
    ):
        with pytest.raises(cs.InputError, match=r"start 32\.5, stop 99\.75") as refusal:
            call()
        assert "as skip" not in str(refusal.value)


def test_vectors_of_one_length_are_channels(tmp_path):
    io.savemat(tmp_path / "a.mat", {"t": np.arange(400) / 4, "fs": 4, **FRAME.to_dict("list")})
    np.savez(tmp_path / "a.npz", time=np.arange(400) / 4, **FRAME)
    for name in "a.mat", "a.npz":
        data = cs.read(tmp_path / name)
        np.testing.assert_array_equal(data.sel(channel=["a", "b"]), FRAME)
        assert data.time[4] == 1
        assert cs.read(tmp_path / name, variable="b").size == 400


def test_totals_below_an_empty_row_are_left_out(tmp_path):
    (file := tmp_path / "a.csv").write_text(FRAME.to_csv(index=False) + "\n3.5,8.25\n")
    np.testing.assert_array_equal(data := cs.read(file), FRAME)
    assert "row 403 is left out" in data.reading
    file.write_text(timed(np.arange(400) / 4).to_csv(index=False) + "\n100,3.5,8.25\n")
    assert len(cs.read(file)) == 401


def test_a_stretch_is_named_in_any_calendar(tmp_path):
    days = xr.date_range("0850-01-21", periods=400, calendar="360_day", use_cftime=True)
    series = xr.DataArray(FRAME.a.values, {"time": days}, name="a").drop_isel(time=38)
    series.to_netcdf(file := tmp_path / "a.nc")
    with pytest.raises(cs.InputError, match="start 0850-02-30T00:00:00"):
        cs.read(file)
    assert len(cs.read(file, start="0850-02-30T00:00:00")) == 361
