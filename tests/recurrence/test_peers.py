import accrqa
import numpy as np
import pytest
from pyunicorn.timeseries import RecurrencePlot

import chaosep as cs

SERIES = {
    "lorenz": cs.simulate(cs.Lorenz(), duration=15).state.values[:, 0] / 8,
    "noise": np.random.default_rng(0).normal(size=600),
    "ties": np.random.default_rng(1).integers(0, 5, 600) / 2,
}


def assert_close(ours, theirs):
    assert {name: float(ours[name]) for name in theirs} == pytest.approx(theirs, rel=2e-6, abs=1e-6)


def test_the_published_case_of_pyrqa():
    x = [0.1, 0.5, 1.3, 0.7, 0.8, 1.4, 1.6, 1.2, 0.4, 1.1, 0.8, 0.2, 1.3]
    diagonal = {"RR": 0.371901, "DET": 0.411765, "L": 2.333333, "Lmax": 3, "ENTR": 0.636514}
    vertical = {"LAM": 0.4, "TT": 2.571429, "Vmax": 4, "Ventr": 0.9557}
    white = {"W": 2.538462, "Wmax": 6, "Wentr": 0.839796}
    ours = cs.rqa(x, embedding=2, delay=2, threshold=0.65, convention="pyrqa")
    assert_close(ours, diagonal | vertical | white)


@pytest.mark.parametrize("name", SERIES)
@pytest.mark.parametrize(
    ("norm", "metric"), [("euclidean",) * 2, ("max", "supremum"), ("manhattan",) * 2]
)
def test_pyunicorn(name, norm, metric):
    x = SERIES[name]
    plot = RecurrencePlot(x, dim=3, tau=2, threshold=1.0, metric=metric, silence_level=2)
    theirs = {
        "RR": plot.recurrence_rate(),
        "DET": plot.determinism(),
        "L": plot.average_diaglength(),
        "Lmax": plot.max_diaglength(),
        "ENTR": plot.diag_entropy(),
        "LAM": plot.laminarity(),
        "TT": plot.trapping_time(),
        "Vmax": plot.max_vertlength(),
        "Ventr": plot.vert_entropy(),
        "W": plot.average_white_vertlength(2),
        "Wmax": plot.max_white_vertlength(),
        "Wentr": plot.white_vert_entropy(2),
    }
    assert_close(
        cs.rqa(x, embedding=3, delay=2, threshold=1, norm=norm, convention="pyunicorn"), theirs
    )


def test_pyunicorn_rounds_to_single_precision():
    x = np.random.default_rng(0).integers(0, 30, 300) / 10
    theirs = RecurrencePlot(
        x, threshold=0.3, metric="supremum", silence_level=2
    ).recurrence_matrix()
    ours = cs.recurrence_matrix(x, embedding=1, threshold=0.3, convention="pyunicorn")
    np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("name", SERIES)
@pytest.mark.parametrize(("norm", "distance"), [("euclidean",) * 2, ("max", "maximal")])
def test_accrqa(name, norm, distance):
    x = np.ascontiguousarray(SERIES[name])
    arguments = x, 2, 3, 2, 1.0, accrqa.accrqaDistance(distance)
    options = {"comp_platform": accrqa.accrqaCompPlatform("cpu"), "tidy_data": False}
    diagonal, vertical = (
        count(*arguments, **options).ravel() for count in (accrqa.DET, accrqa.LAM)
    )
    theirs = dict(zip(["DET", "L", "Lmax", "ENTR", "RR"], diagonal, strict=True))
    theirs |= dict(zip(["LAM", "TT", "Vmax", "Ventr"], vertical, strict=False))
    assert_close(
        cs.rqa(x, embedding=3, delay=2, threshold=1, norm=norm, convention="accrqa"), theirs
    )
