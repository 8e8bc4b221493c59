"""A study that an earlier release wrote, in stored/version_<format>.zip, still opens whole."""

import zipfile

import numpy as np
import pytest
import xarray as xr
from running import CHAOSEP, ROOT, call

import chaosep as cs
from chaosep.provenance import FORMAT_VERSION


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def folder(request, tmp_path):
    zipfile.ZipFile(ROOT / "tests" / "stored" / f"version_{request.param}.zip").extractall(tmp_path)
    return tmp_path


def test_a_complex_decomposition_still_fits_its_field(folder):
    ica, field = (cs.load(folder / "holes" / name) for name in ("ica.nc", "observed.nc"))
    values = field.amplitude * np.exp(1j * field.phase)
    np.testing.assert_allclose(cs.reconstruct(ica), values, atol=1e-8)
    np.testing.assert_allclose(cs.transform(ica, values), ica.sources, atol=1e-8)


def test_the_points_of_sweeps_open_and_a_failure_keeps_its_reason(folder):
    summary = cs.load(folder / "route" / "summary.nc")
    series = cs.open_point(folder / "route", "series", r=4)
    again = cs.rqa(series, embedding=1, threshold=0.01)
    assert float(summary.DET.sel(r=4)) == pytest.approx(float(again.DET))
    with pytest.raises(cs.InputError, match="diverged"):
        cs.open_point(folder / "route", "rqa", r=4.5)

    points = cs.Points(folder / "sensors")
    mixture, found = (points.open(name, noise="uniform") for name in ("mixture", "extracted"))
    assert abs(xr.corr(mixture.originals[:, 0], found.sources[:, 0])) > 0.99


def test_a_resolved_experiment_is_still_a_study(folder):
    assert "summarise" in call([CHAOSEP, "run", "sensors/study.yaml", "--", "--dry-run"], folder)


def test_it_can_be_cleaned_exported_and_run_into_again(folder):
    before = {name: cs.load(folder / name / "summary.nc") for name in ("holes", "route", "sensors")}
    series = cs.open_point(folder / "route", "series", r=4).load()
    call([CHAOSEP, "clean", "."], folder)
    call([CHAOSEP, "export", "route", "elsewhere"], folder)
    xr.testing.assert_identical(cs.open_point(folder / "elsewhere", "series", r=4), series)

    (folder / "holes" / "notes.txt").write_text("mine")
    output = call([CHAOSEP, "run", "study.yaml", "--out", "."], folder, status=1)
    assert "route: 1 of 3 points failed" in output
    assert (folder / "holes" / "notes.txt").read_text() == "mine"
    for name, summary in before.items():
        assert set(summary) <= set(cs.load(folder / name / "summary.nc"))
        assert (folder / name / "report.html").exists()
    xr.testing.assert_equal(cs.load(folder / "route" / "summary.nc").DET, before["route"].DET)
