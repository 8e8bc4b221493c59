import io

import numpy as np
import pytest
import xarray as xr

import chaosep as cs

X = cs.simulate(cs.Lorenz(), duration=100).state[:, 0]


def drawn(figure):
    figure.savefig(io.BytesIO(), dpi=40)
    return figure


def test_a_long_recurrence_plot_shows_the_binned_matrix():
    figure = drawn(cs.plots.recurrence_plot(X, bins=100, rate=0.1))
    (image,) = (image for ax in figure.axes for image in ax.images)
    assert image.get_array().shape == (100, 100)
    assert image.get_array().mean() == pytest.approx(0.1, abs=0.02)
    assert max(line.get_ydata().max() for line in figure.axes[0].lines) == X.max()


def test_windowed_measures_and_estimator_curves():
    result = cs.rqa(X, window=1000)
    np.testing.assert_array_equal(
        drawn(cs.plots.measures(result)).axes[1].lines[0].get_ydata(), result.DET
    )
    choice = cs.choose_embedding(X)
    assert drawn(cs.plots.embedding_choice(choice)).axes[1].lines[1].get_xdata()[0] == choice.delay


def summary(name="e", labels=("a", "b")):
    coords = {"rate": [1e-3, 1e-2, 1e-1], "norm": list(labels), "seed": range(11)}
    values = xr.DataArray(np.arange(66.0).reshape(3, 2, 11), coords)
    return xr.Dataset(
        {"DET": values, "failed": values < 0}, attrs={"kind": "recurrence", "experiment": name}
    )


def test_curves_are_medians_in_bands_and_maps_are_medians():
    (ax,) = drawn(cs.plots.curves(summary())).axes
    assert ax.get_xscale() == "log"
    assert ax.lines[1].get_ydata().tolist() == [16, 38, 60]
    assert ax.collections[0].get_paths()[0].vertices[:, 1].min() == 1
    mesh = drawn(cs.plots.maps(summary())).axes[0].collections[0]
    assert mesh.get_array().tolist() == [[5, 27, 49], [16, 38, 60]]


@pytest.mark.parametrize("plot", ["curves", "maps"])
def test_names_stay_text(plot):
    figure = drawn(getattr(cs.plots, plot)(summary(r"$\broken$", [r"$\frac$", "_b"])))
    assert figure.get_suptitle() == r"\$\broken\$"


def test_a_legend_of_long_names_stays_on_the_page():
    figure = cs.plots.curves(summary(labels=["the first of two long names", "the second of them"]))
    box = drawn(figure).legends[0].get_tightbbox()
    assert 0 <= box.x0 < box.x1 <= figure.bbox.width


def test_a_simulation_shows_its_field_or_each_variable():
    field = cs.simulate(cs.LocalCGL(points=64), duration=20)
    mesh = drawn(cs.plots.simulation(field)).axes[0].collections[0]
    np.testing.assert_array_equal(mesh.get_array(), field.amplitude.T)
    orbit = cs.simulate(cs.Lorenz(), duration=1)
    for part, names in (orbit, "xyz"), (orbit.sel(variable="z"), "z"):
        axes = drawn(cs.plots.simulation(part)).axes
        assert "".join(ax.get_ylabel() for ax in axes) == names
        np.testing.assert_array_equal(axes[-1].lines[0].get_ydata(), orbit.state[:, 2])
