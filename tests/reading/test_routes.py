"""The same data gives the same result and keeps its names, however it is passed."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import chaosep as cs

NAMES = ["left", "µV", "m²"]
TIMES = {
    "numbers": np.arange(600) / 4,
    "dates": pd.date_range("2011", periods=600, freq="6h"),
    "durations": pd.timedelta_range(0, periods=600, freq="6h"),
}


@pytest.fixture(scope="module")
def values():
    chaos = cs.simulate(cs.Henon(), duration=600).state.values[:600, :1]
    generator = np.random.default_rng(0)
    return np.c_[chaos, generator.laplace(size=(600, 2))] @ generator.normal(size=(3, 3))


def named_routes(values, time, folder):
    frame = pd.DataFrame(values, pd.Index(time, name="time"), NAMES[: values.shape[1]])
    field = xr.DataArray(values, {"time": time, "channel": list(frame.columns)})
    frame.to_csv(folder / "a.csv")
    field.to_netcdf(folder / "a.nc")
    files = [cs.read(folder / name, gaps="skip") for name in ("a.csv", "a.nc")]
    return [field, *files, frame, frame.reset_index(), frame[::-1], field.T]


def assert_same(found, expected):
    xr.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-9)


def assert_same_numbers(found, expected):
    labels = {"main_channel", "verdict"}
    for name in set(expected.data_vars) - labels if isinstance(expected, xr.Dataset) else [...]:
        np.testing.assert_allclose(found[name], expected[name], rtol=1e-9, atol=1e-9)


ANALYSES = {
    "rqa": cs.rqa,
    "ica": cs.ica,
    "pca": cs.pca,
    "extract": lambda data: cs.extract(data, test=False),
    "autocorrelation": cs.stats.autocorrelation,
    "correlation": cs.stats.correlation,
    "density": cs.stats.density,
    "event_intervals": lambda data: cs.stats.event_intervals(data, threshold=1),
    "laminar_lengths": lambda data: cs.stats.laminar_lengths(data, threshold=1),
    "fit_power_law": lambda data: cs.stats.fit_power_law(data, low=1),
    "spectrum": lambda data: cs.stats.spectrum(data, dim="time"),
    "surrogates": cs.stats.surrogates,
}


@pytest.mark.parametrize("time", TIMES.values(), ids=list(TIMES))
@pytest.mark.parametrize("name", ANALYSES)
def test_labelled_tables(values, tmp_path, name, time):
    expected, *others = map(ANALYSES[name], named_routes(values, time, tmp_path))
    assert "channel" not in expected.dims or expected.channel.values.tolist() == NAMES
    for found in others:
        assert_same(found, expected)


@pytest.mark.parametrize("name", ["ica", "pca", "extract", "autocorrelation", "event_intervals"])
def test_a_plain_array_with_its_clock(values, tmp_path, name):
    analyse, table = ANALYSES[name], np.c_[TIMES["numbers"], values]
    np.save(tmp_path / "a.npy", table)
    expected = analyse(xr.DataArray(values, {"time": table[:, 0]}, ["time", "channel"]))
    for data in table, pd.DataFrame(table), cs.read(tmp_path / "a.npy"):
        assert_same_numbers(analyse(data), expected)


@pytest.mark.parametrize("name", ["rqa", "pca", "autocorrelation"])
def test_the_series_of_a_dataset_are_channels(values, tmp_path, name):
    frame = pd.DataFrame(values, columns=NAMES).assign(date=TIMES["dates"])
    frame.to_xarray().drop_vars("index").to_netcdf(tmp_path / "a.nc")
    for data in cs.load(tmp_path / "a.nc"), cs.read(tmp_path / "a.nc"):
        assert_same(ANALYSES[name](data), ANALYSES[name](frame))


def test_the_columns_of_a_plain_array_are_one_state(values):
    frame = pd.DataFrame(values, columns=NAMES).assign(time=TIMES["numbers"])
    assert_same_numbers(cs.rqa(frame, state_dim="channel"), cs.rqa(values))


@pytest.mark.parametrize("name", ["rqa", "autocorrelation", "density", "event_intervals"])
def test_one_series(values, tmp_path, name):
    analyse, series = ANALYSES[name], values[:, 0]
    np.savetxt(tmp_path / "a.txt", series)
    expected = analyse(series)
    for data in pd.Series(series), xr.DataArray(series), cs.read(tmp_path / "a.txt"), list(series):
        assert_same_numbers(analyse(data).squeeze(), expected)


@pytest.mark.parametrize("width", [3, 80])
def test_a_marker_is_missing_by_every_route(tmp_path, width):
    table = np.random.default_rng(0).normal(size=(300, width))
    table[:, 0] -= 500 * (width == 3)  # another channel may lie beyond the marker
    table[7, 1] = -99.99
    np.save(tmp_path / "a.npy", table)
    with pytest.raises(cs.InputError, match=r"-99\.99 is taken to mark"):
        cs.read(tmp_path / "a.npy")
    for data in table, pd.DataFrame(table), xr.DataArray(table):
        with pytest.raises(cs.InputError, match=r"-99\.99 is taken to mark"):
            cs.pca(data)


def test_a_marker_in_a_large_array_is_found_by_the_analysis(tmp_path):
    table = np.random.default_rng(0).normal(size=(400_000, 3))
    table[-1, 2] = 9999
    np.save(tmp_path / "a.npy", table)
    with pytest.raises(cs.InputError, match="9999 is taken to mark"):
        cs.pca(cs.read(tmp_path / "a.npy"))
    assert cs.pca(cs.read(tmp_path / "a.npy", missing="none")).variance[0] > 200


@pytest.mark.parametrize("options", [{}, {"components": 2}, {"detrend": True, "anomalies": "1D"}])
@pytest.mark.parametrize("decompose", [cs.ica, cs.pca])
def test_skipping_gaps_equals_deleting_those_samples(values, tmp_path, decompose, options):
    holed, gone = values.copy(), [0, 41, 42, 300, 599]
    holed[gone, [0, 1, 1, 2, 0]] = [np.nan, np.nan, np.inf, -9999, np.nan]
    routes = named_routes(holed, TIMES["dates"], tmp_path)
    expected = decompose(routes[0].drop_isel(time=gone), **options)
    with pytest.raises(cs.InputError, match="time index 0, channel index 0"):
        decompose(routes[0], **options)
    for data in routes:
        found = decompose(data, gaps="skip", **options)
        assert found.skipped == pytest.approx(5 / 600)
        assert found.sources[gone].isnull().all()
        compared = ["sources", "basis", "unmixing", "mean"]
        assert_same(found[compared].drop_isel(time=gone), expected[compared])
        assert_same(cs.transform(found, data).sortby("time"), found.sources)
