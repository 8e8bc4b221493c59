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


def test_failed_points_are_left_out_alike_and_shown():
    found = summary().assign_attrs(kind="extraction")
    found["failed"] = (found.rate == 1e-2) & (found.norm == "a") & (found.seed < 5)
    found["success"] = xr.ones_like(found.DET).where(~found.failed, 0)
    curves, maps = drawn(cs.plots.curves(found)), drawn(cs.plots.maps(found))
    assert curves.axes[0].lines[0].get_ydata().tolist() == [1, 1, 1]
    assert (maps.axes[0].collections[0].get_array() == 1).all()
    for figure in curves, maps:
        assert figure.axes[0].lines[-1].get_xdata().tolist() == [1e-2]
        assert figure.legends[0].get_texts()[-1].get_text().startswith("5 of 66 points failed")


@pytest.mark.parametrize(("label", "shown"), [("$b$", "$b$"), (r"$\broken$", r"\$\broken\$")])
def test_a_label_is_mathematics_only_if_it_can_be_set(label, shown):
    found = summary().isel(rate=[2, 0, 1]).assign_coords(norm=[10, 2])
    found.rate.attrs["label"] = label
    figure = drawn(cs.plots.curves(found))
    assert figure.axes[0].get_xlabel() == shown
    assert figure.axes[0].lines[0].get_xdata().tolist() == [1e-3, 1e-2, 1e-1]
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["norm = 2", "norm = 10"]


def test_a_cohort_shows_each_file_in_its_group():
    coords = {"file": list("abcde"), "group": ("file", ["ill", "well", "ill", "ill", "well"])}
    values = xr.DataArray([1.0, 2, 3, 8, 4], coords, "file")
    found = xr.Dataset({"DET": values, "failed": values < 0}, attrs=summary().attrs)
    (ax,) = drawn(cs.plots.curves(found)).axes
    assert [label.get_text() for label in ax.get_xticklabels()] == ["ill", "well"]
    np.testing.assert_equal(ax.lines[0].get_ydata(), [1, 3, 8, 2, 4, np.nan])
    assert [bar[0, 1] for bar in ax.collections[0].get_segments()] == [3, 3]


def test_a_map_has_a_panel_for_each_variable_and_an_array_shows_all_its_values():
    found = summary()
    found["DET"] = found.DET * xr.DataArray([1, 10], {"variable": ["x", "z"]})
    meshes = [ax.collections[0] for ax in drawn(cs.plots.maps(found)).axes[:2]]
    assert [mesh.get_array()[0, 0] for mesh in meshes] == [5, 50]
    found = summary().isel(norm=0, seed=0)
    found["orbit"] = (found.DET + xr.DataArray([0, 1], {"k": [0, 1]})).assign_attrs(measure="orbit")
    (ax,) = drawn(cs.plots.curves(found, ["orbit"])).axes
    assert ax.lines[0].get_ydata().tolist() == [0, 1, 22, 23, 44, 45]
