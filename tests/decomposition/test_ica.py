import numpy as np
import picard
import pytest
import xarray as xr
from scipy import signal

import chaosep as cs
from chaosep.decomposition.shape import sech

SOLVERS = ["lbfgs", "natural_gradient"]


def mixed(seed=0, samples=4000):
    generator, time = np.random.default_rng(seed), np.arange(samples)
    sources = np.column_stack(
        [np.sin(0.1 * time), signal.square(0.037 * time), *generator.laplace(size=(2, samples))]
    )
    return sources @ generator.normal(size=(4, 4)) + 5, sources


def worst_match(found, sources):
    count = sources.shape[1]
    return np.abs(np.corrcoef(np.asarray(found).T, sources.T)[:-count, -count:]).max(axis=0).min()


def papers_gradient(y):
    tanh = np.tanh(y)
    signs = np.sign((1 - tanh**2).mean(0) * (y**2).mean(0) - (tanh * y).mean(0))
    return np.eye(y.shape[1]) - (signs * tanh + y).T @ y / len(y)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("initial", ["identity", "random"])
def test_light_and_heavy_tailed_sources_are_separated(solver, initial):
    data, sources = mixed()
    result = cs.ica(data, solver=solver, initial=initial)
    assert worst_match(result.sources, sources) > 0.995
    assert np.abs(papers_gradient(result.sources.values)).max() <= 1e-6
    np.testing.assert_allclose(
        result["mean"].values + result.sources.values @ result.basis.values, data, atol=1e-9
    )


def test_the_natural_gradient_is_the_papers_rule_from_the_identity():
    data = mixed()[0] / 5
    centred, expected = data - data.mean(0), np.eye(4)
    for _ in range(25):
        expected = expected + 0.1 * papers_gradient(centred @ expected.T) @ expected
    result = cs.ica(data, solver="natural_gradient", learning_rate=0.1, steps=25)
    found = (result.unmixing * result.solver_sign).sortby("solver_index")
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_optimum_is_picards():
    data = mixed()[0]
    theirs = picard.picard(data.T, ortho=False, extended=True, random_state=0)[2]
    ours = cs.ica(data).sources.values
    assert worst_match(ours, theirs.T) > 1 - 1e-9
    np.testing.assert_allclose(np.sort(ours.std(0)), np.sort(theirs.std(1)), rtol=1e-4)


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_the_natural_gradient_chooses_a_stable_rate_in_any_units(scale):
    data, sources = mixed()
    assert (
        worst_match(cs.ica(data * scale, solver="natural_gradient", tol=1e-4).sources, sources)
        > 0.995
    )


def test_units_do_not_change_the_sources():
    data = mixed()[0]
    assert (
        worst_match(cs.ica(data * [1, 1e-6, 1e-6, 1e-6]).sources, cs.ica(data).sources.values)
        > 1 - 1e-9
    )


@pytest.mark.parametrize("seed", range(20))
def test_cauchy_noise_in_single_precision(seed):
    generator = np.random.default_rng(seed)
    sources = np.column_stack(
        [signal.square(0.05 * np.arange(2000)), generator.standard_cauchy(2000)]
    )
    result = cs.ica((sources @ generator.normal(size=(2, 2))).astype(np.float32))
    assert worst_match(result.sources, sources) > 0.99


def test_an_average_reference_gives_nine_components_that_reconstruct():
    generator = np.random.default_rng(0)
    data = generator.laplace(size=(3000, 10)) @ generator.normal(size=(10, 10))
    data -= data.mean(axis=1, keepdims=True)
    result = cs.ica(data)
    assert result.sizes["component"] == 9
    np.testing.assert_allclose(cs.reconstruct(result), data, atol=1e-9)


def test_failing_is_an_error_that_says_what_to_try():
    data = mixed()[0]
    with pytest.raises(cs.DivergenceError, match="lower it"):
        cs.ica(100 * data, solver="natural_gradient", learning_rate=0.3, steps=100)
    with pytest.raises(cs.ConvergenceError, match="raise tol"):
        cs.ica(data, tol=1e-30)
    assert cs.ica(data, tol=1e-30, steps=3).steps == 3


X = np.linspace(0, 1, 80)
CENTRES = np.linspace(0.1, 0.9, 9)


def field_of(vectors):
    sources = np.random.default_rng(1).laplace(size=(20_000, len(vectors))) ** 3
    return xr.DataArray(sources @ vectors, dims=["time", "x"], coords={"x": X})


def test_humps_come_back_upright_in_order_with_their_width():
    result = cs.ica(
        field_of(np.array([sech(X, -1, 45, centre) for centre in CENTRES])), initial="random"
    )
    shape = cs.basis_shape(result)
    np.testing.assert_allclose(shape.hump_centre, CENTRES, atol=2e-3)
    np.testing.assert_allclose(shape.hump_rate, 45, rtol=0.05)
    assert (shape.hump_height > 0).all()


def test_gaps_come_back_in_order_with_the_smooth_vector_last():
    gaps = [np.sign(X - centre) * np.exp(-4 * abs(X - centre)) for centre in CENTRES]
    shape = cs.basis_shape(cs.ica(field_of(np.array([np.sin(np.pi * X), *gaps]))))
    assert shape.localised.values.tolist() == [True] * 9 + [False]
    np.testing.assert_allclose(shape.gap_position[:9], CENTRES, atol=X[1])


def test_a_head_start_on_a_long_record_ends_at_the_same_optimum():
    generator = np.random.default_rng(0)
    sources = np.c_[generator.laplace(size=(40_000, 3)), generator.random((40_000, 3))]
    data = sources @ generator.normal(size=(6, 6))
    quick, plain = cs.ica(data), cs.ica(data, steps=500)
    assert quick.steps < plain.steps
    np.testing.assert_allclose(quick.sources, plain.sources, atol=1e-3)
