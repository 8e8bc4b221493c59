"""Values that are no customary markers of missing ones, but behave like them."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

import chaosep as cs

RANDOM = np.random.default_rng(3)
NOISE = RANDOM.normal(size=(2000, 2))


@pytest.mark.parametrize("rows", [[5, 900], slice(300, 1500)])
@pytest.mark.parametrize("marker", [-6999, 1234.5, -77, 2.5e30])
def test_a_far_value_that_repeats_is_refused(tmp_path, marker, rows):
    table = NOISE.copy()
    table[rows, 1] = marker
    np.savetxt(file := tmp_path / "a.txt", table)
    with pytest.raises(cs.InputError, match="give missing as"):
        cs.read(file, gaps="skip")
    for data in table, table.astype("f4"), pd.DataFrame(table), table.reshape(200, 10, 2):
        with pytest.raises(cs.InputError, match="may mark a missing value"):
            cs.pca(data)
    np.testing.assert_array_equal(cs.read(file, missing="none"), table)
    assert cs.read(file, missing=marker, gaps="skip")[rows, 1].isnull().all()
    cs.pca(xr.DataArray(table, attrs={"reading": "checked"}))


def test_it_is_found_beside_other_markers():
    for other in 4321, 9999:
        with pytest.raises(cs.InputError, match=r"-4321\.0 occurs 2 times"):
            cs.rqa(np.r_[NOISE[:, 0], -4321, -4321, other, other], gaps="skip")


def test_the_largest_float_is_a_marker_even_once():
    with pytest.raises(cs.InputError, match="is taken to mark"):
        cs.rqa(np.r_[NOISE[:, 0], 3.4028235e38])


HONEST = {
    "clipped": NOISE[:, 0].clip(-0.5, 0.5),
    "clipped spikes": RANDOM.standard_cauchy(2000).clip(-60, 60),
    "binary": 500.0 * (NOISE[:, 0] > 2),
    "categories": RANDOM.choice([1, 2, 3, 4, 200], 2000),
    "spikes": NOISE[:, 0] + (NOISE[:, 1] > 2.5) * 500,
    "one spike": np.r_[NOISE[1:, 0], 4321],
    "switched off": (230 + NOISE[:, 0]) * (NOISE[:, 1] > 0),
    "rain": (RANDOM.pareto(1.5, 2000) * (NOISE[:, 1] > 1)).round(1),
}


@pytest.mark.parametrize("values", HONEST.values(), ids=list(HONEST))
def test_other_extremes_are_data(tmp_path, values):
    np.save(tmp_path / "a.npy", values)
    np.testing.assert_array_equal(cs.read(tmp_path / "a.npy").squeeze(), values)
