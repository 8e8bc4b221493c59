"""A fit that its data does not bear is NaN with a reason, and intervals cover as they say."""

import numpy as np
import pytest
import xarray as xr
from scipy import signal, stats

import chaosep as cs
from chaosep.decomposition.shape import sech

TRIALS = 400
EXPONENT = 2.5


def slow_noise(generator, shape, memory):
    noise = generator.normal(size=(shape[0] + 200, *shape[1:])) * np.sqrt(1 - memory**2)
    return signal.lfilter([1], [1, -memory], noise, axis=0)[200:]


def pareto(gaussian):
    """Values with an exact power law, which keep the order of the Gaussian ones."""
    return stats.norm.sf(gaussian) ** (-1 / (EXPONENT - 1))


def shared(generator):
    """Eight signals that are mostly one."""
    common, own = slow_noise(generator, (1000, 1), 0.5), generator.normal(size=(1000, 8))
    return pareto(0.8 * common + 0.6 * own)


def assert_covers(fits, truth):
    hits = [bool(low <= truth <= high) for low, high in (fit.interval.values for fit in fits)]
    # Chance allows this much around a true coverage of 93% to 97%.
    assert stats.binom.ppf(0.005, len(hits), 0.93) <= sum(hits)
    assert sum(hits) <= stats.binom.ppf(0.995, len(hits), 0.97)


@pytest.mark.parametrize(
    ("draw", "ends"),
    [
        (lambda generator: pareto(generator.normal(size=500)), {"low": 1}),
        (lambda generator: pareto(slow_noise(generator, (4000,), 0.9)), {"low": 1}),
        (shared, {"low": 1, "high": 20}),
        (lambda generator: shared(generator).T, {"low": 1}),
        (lambda generator: np.repeat(generator.zipf(EXPONENT, 600), 5), {"low": 1}),
        (lambda generator: np.r_[generator.random(500), pareto(generator.normal(size=500))], {}),
    ],
    ids=["independent", "slow", "pooled", "pooled in rows", "repeated", "lower end found"],
)
def test_the_exponents_intervals_cover(draw, ends):
    generator = np.random.default_rng(0)
    assert_covers(
        [cs.stats.fit_power_law(draw(generator), **ends) for _ in range(TRIALS)], EXPONENT
    )


def test_copies_of_a_signal_do_not_narrow_the_interval_of_its_laminar_lengths():
    lengths = np.random.default_rng(0).zipf(2.5, 3000)
    bursts = np.zeros((lengths.sum() + len(lengths), 1))
    bursts[np.cumsum(lengths + 1) - 1] = 5
    one, many = (
        cs.stats.fit_power_law(cs.stats.laminar_lengths(np.tile(bursts, copies)), low=1)
        for copies in (1, 16)
    )
    assert many.error == pytest.approx(one.error.item(), rel=0.2)


def test_sorted_values_count_as_independent():
    values = pareto(np.random.default_rng(0).normal(size=4000))
    error = cs.stats.fit_power_law(np.sort(values), low=1).error
    assert error == pytest.approx((EXPONENT - 1) / np.sqrt(4000), rel=0.05)


@pytest.mark.parametrize("average", [True, False])
def test_the_slopes_intervals_cover(average):
    """The taper ties each wavenumber to its neighbours."""
    generator = np.random.default_rng(0)
    spectra = (
        cs.stats.spectrum(generator.normal(size=(60, 64)), average=average) for _ in range(TRIALS)
    )
    assert_covers([cs.stats.fit_slope(each, low=2 / 64, high=25 / 64) for each in spectra], 0)


def test_the_slopes_interval_covers_when_the_rows_are_correlated():
    generator = np.random.default_rng(0)
    spectra = (
        cs.stats.spectrum(slow_noise(generator, (600, 32), 0.8), average=False)
        for _ in range(TRIALS)
    )
    assert_covers([cs.stats.fit_slope(each, low=2 / 32, high=14 / 32) for each in spectra], 0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("draw", "ends", "reason"),
    [
        (lambda g: cs.stats.laminar_lengths(g.normal(size=(5000, 8))), {}, "exponential"),
        (
            lambda g: cs.stats.laminar_lengths(g.normal(size=(5000, 8))),
            {"low": 2, "high": 29},
            "exponential law fits better",
        ),
        (lambda g: g.exponential(size=5000), {}, "exponential"),
        (lambda g: g.normal(size=50_000), {"low": 1, "high": 10}, "exponential law fits better"),
        (lambda g: 100 + g.random(500), {"low": 100}, "end of the search"),
        (lambda g: 10 ** g.choice([1, 3], 900) * g.uniform(1, 2, 900), {"low": 1}, "do not follow"),
    ],
)
def test_what_is_no_power_law_gets_no_exponent(draw, ends, reason, seed):
    fit = cs.stats.fit_power_law(draw(np.random.default_rng(seed)), **ends)
    assert np.isnan([fit.exponent, fit.error, *fit.interval]).all()
    assert reason in fit.reason
    assert fit.distance > 0


def test_a_peaked_curve_has_no_slope_and_a_flat_one_has():
    x = np.arange(1.0, 40)
    noise = np.exp(0.1 * np.random.default_rng(0).normal(size=len(x)))
    peaked, flat = (
        cs.stats.fit_slope(xr.DataArray(y * noise, {"x": x})) for y in (x**3 * np.exp(-x / 4), 1)
    )
    assert np.isnan([peaked.slope, peaked.prefactor]).all()
    assert "bends" in peaked.reason
    assert (flat.slope, flat.reason) == (pytest.approx(0, abs=0.05), "")


def test_only_humps_get_a_width():
    x = np.linspace(0, 1, 64)
    basis = xr.DataArray([sech(x, 2, 30, 0.4), np.sin(40 * x)], {"component": [0, 1], "x": x})
    shape = cs.basis_shape(xr.Dataset({"basis": basis}))
    np.testing.assert_allclose(shape.hump_rate, [30, np.nan])
    assert "1 of the 2 vectors" in shape.reason


@pytest.mark.parametrize("scale", [1e-12, 1e160])
def test_the_scale_of_the_values_does_not_matter(scale):
    values = pareto(np.random.default_rng(0).normal(size=2000))
    plain, scaled = (cs.stats.fit_power_law(values * each) for each in (1, scale))
    assert scaled.exponent == pytest.approx(plain.exponent.item(), rel=1e-5)
    np.testing.assert_allclose(
        cs.stats.density(values * scale, scale="log") * scale,
        cs.stats.density(values, scale="log"),
        rtol=1e-6,
    )


def test_a_constant_has_no_autocorrelation():
    assert cs.stats.autocorrelation(np.full(100, 0.1)).isnull().all()
