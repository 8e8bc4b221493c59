import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

import chaosep as cs


@given(st.floats(-20, 20))
def test_the_zeros_of_a_polynomial_are_found_however_fast_it_turns(frequency):
    t, x = np.ogrid[:60, :50]
    field = (x - 10.3 + 1j * (t - 20.6)) * (x - 35.8 - 1j * (t - 41.4)) * np.exp(1j * frequency * t)
    found = cs.stats.defects(xr.DataArray(field, {"time": t.ravel(), "x": x.ravel() / 49}))
    assert found.time.values.tolist() == [20.5, 41.5]
    np.testing.assert_allclose(found.x * 49, [10.5, 35.5])
    assert found.charge.values.tolist() == [1, -1]
    assert found.rate == pytest.approx(2 / 59)


def test_the_rate_hardly_depends_on_the_sampling_and_defects_lie_in_holes():
    fine = cs.simulate(cs.LocalCGL(), duration=500, interval=0.125)
    found = cs.stats.defects(fine)
    coarse = cs.stats.defects(fine.isel(time=slice(None, None, 8), x=slice(None, None, 2)))
    assert float(coarse.rate) == pytest.approx(float(found.rate), rel=0.03)
    assert fine.amplitude.interp(time=found.time, x=found.x).max() < 0.1


def test_a_real_field_has_no_phase():
    with pytest.raises(cs.InputError, match="complex values"):
        cs.stats.defects(np.ones((5, 5)))
