import json

import numpy as np
import pytest
import xarray as xr
from running import CHAOSEP, call, due, rewrite, run, summary, write_study
from scipy.integrate import solve_ivp

import chaosep as cs

MINE = '''
import numpy as np
import xarray as xr
import chaosep as cs
from plot import wave


class Thomas(cs.Flow):
    """Cyclically symmetric."""

    damping: float = 0.18
    variables = ("x", "y", "z")
    start, spread, step = (1.0, 0.0, 0.0), 0.1, 0.02

    @staticmethod
    def equation(state, constants, out):
        for i in range(3):
            out[i] = wave(state[(i + 1) % 3]) - constants[0] * state[i] + 0 / (constants[0] - 0.5)


def radius(series):
    series["state"].values[:] **= 2
    return np.sqrt(series.state.sum("variable")).mean()


def ends(series, survey):
    if survey.state_max.max() < 1.1:
        raise KeyError("too small")
    return {"last": series.state[-1, 0], "state_max": 7}


def course(series):
    return xr.Dataset({"x": series.state.sel(variable="x")})
'''
HELPER = "import numpy as np\n\ndef wave(x):\n    return 1.0 * np.sin(x)\n"
STUDY = """
mine:
  kind: simulation
  system: {kind: "mine.py:Thomas"}
  initial: [1, 0, 0]
  transient: 0
  duration: 30
  measure: ["mine.py:radius", "mine.py:ends", "mine.py:course"]
  sweep: {system.damping: [1e-1, 1/5, 0.5, 2]}
  figure: {labels: {system.damping: "$b$"}}
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "mine.py").write_text(MINE)
    (folder / "plot.py").write_text(HELPER)  # named like one of the workflow's scripts
    study = write_study(folder, STUDY)
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    call([CHAOSEP, "run", study, "--out", folder / "my results"], elsewhere, status=1)
    return study


def test_an_equation_and_measures_give_their_own_values(study):
    found = summary(study, "mine").sel(damping=0.2)
    solution = solve_ivp(
        lambda t, u: np.sin(np.roll(u, -1)) - 0.2 * u,
        (0, 29),
        [1, 0, 0],
        t_eval=range(30),
        rtol=1e-10,
    ).y
    assert found.radius == pytest.approx(np.linalg.norm(solution, axis=0).mean(), rel=1e-4)
    assert found["last"] == pytest.approx(solution[0, -1], abs=1e-3)
    np.testing.assert_allclose(found.x, solution[0], atol=1e-3)
    assert (found.ends_state_max, found.damping.label) == (7, "$b$")


def test_results_record_the_code(study):
    series = cs.open_point(study.parent / "my results" / "mine", "series", damping=0.1)
    steps = json.loads(series.parameters)
    assert steps["equation"]["name"] == steps["simulate"]["system"]["kind"] == "mine.py:Thomas"
    code = json.loads(summary(study, "mine").parameters)["code"]
    assert code["mine.py:Thomas"] == steps["equation"]["digest"] != code["mine.py:radius"]


def test_an_exception_marks_its_point_and_shows_the_line(study):
    *fine, in_equation, in_measure = summary(study, "mine").reason.values
    assert fine == ["", ""]
    assert "divide" in in_equation
    assert "(mine.py, line 18: out[i] = wave(" in in_equation
    assert in_measure.endswith("""'too small' (mine.py, line 28: raise KeyError("too small"))""")


@pytest.mark.parametrize(
    ("file", "old", "new", "calls"),
    [
        ("mine.py", '"""Cyclically symmetric."""', "# A remark.", set()),
        ("mine.py", "**= 2", "**= 4", {"measure"}),
        ("plot.py", "1.0 *", "0.9 *", {"simulate", "survey", "measure"}),
    ],
)
def test_an_edit_reruns_what_depends_on_it(study, tmp_path, file, old, new, calls):
    for name in "mine.py", "plot.py":
        (tmp_path / name).write_bytes((study.parent / name).read_bytes())
    text = STUDY.replace(", 0.5, 2]", "]") + "  skip: [plot, report]"
    copy = write_study(tmp_path, text, results=str(study.parent / "edits"))
    run(copy)
    rewrite(tmp_path / file, (tmp_path / file).read_text().replace(old, new))
    jobs = due(copy)
    assert jobs.keys() - {"summarise"} == calls
    assert jobs.get("measure", 0) == len(calls)


FLOW = """
import chaosep as cs
class A(cs.Flow):
    variables, start, spread, step = ("x", "y"), (1.0, 0.0), 0.1, 0.1
    @staticmethod
    def equation(state, constants, out):
        out[0], out[1] = state[1], -state[0]
def f(series): return 1
"""


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("class A", "class Aa", 2, "mine.py has no 'A'; did you mean 'Aa'"),
        ("(cs.Flow)", "", 2, "should be a subclass of cs.Flow"),
        (", step = ", ", stride = ", 2, "mine.py cannot be imported"),
        (
            ', step = ("x", "y"), (1.0, 0.0), 0.1, 0.1',
            ' = ("x", "y"), (1, 0), 1',
            2,
            "yet to define step",
        ),
        ("import chaosep", "import nowhere", 2, "No module named 'nowhere' (mine.py, line 2"),
        ("def f(series)", "def f(orbit)", 2, "no dataset 'orbit'; name its parameters from series"),
        ("return 1", "return 'one'", 1, "return a real number, a dict of them or a Dataset"),
        ("-state[0]", "-state[2]", 1, "IndexError: index 2 is out of bounds"),
        ("out[0], out[1] =", "out[0], _ =", 1, "leaves out[1] unset"),
        ("-state[0]", "float(str(state[0]).zfill(9).format())", 1, "Numba cannot compile"),
    ],
)
def test_mistakes_are_named(tmp_path, old, new, status, message):
    (tmp_path / "mine.py").write_text(FLOW.replace(old, new))
    text = "e: {kind: simulation, system: {kind: 'mine.py:A'}, duration: 5, measure: 'mine.py:f'}"
    assert message in run(write_study(tmp_path, text), status=status)


def test_a_field_from_a_package(tmp_path):
    package = tmp_path / "site" / "lab"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("")
    (package / "fields.py").write_text("""
import numpy as np, chaosep as cs
def decay(u, constants, out):
    out[:] = -constants[0] * u
class Decay(cs.GridField):
    rate: float = 1.0
    def scheme(self, refine):
        return cs.Scheme(decay, np.array([self.rate]), step=0.01)
def loss(field):
    return field.amplitude[-1, 0] / field.amplitude[0, 0]
""")
    study = write_study(
        tmp_path,
        """e: {kind: simulation, system: {kind: "lab.fields:Decay", points: 10}, duration: 2,
        transient: 0, measure: "lab.fields:loss", sweep: {system.rate: [1, 2]}}""",
    )
    call([CHAOSEP, "run", study.name], tmp_path, PYTHONPATH=str(package.parent))
    np.testing.assert_allclose(summary(study, "e").loss, np.exp([-1, -2]), rtol=1e-6)
    assert isinstance(cs.open_point(tmp_path / "my results" / "e", "field", rate=2), xr.Dataset)


def test_redoing_a_measure_voids_it_outside_the_sweep_too(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def gain(series): return float(open('gain.txt').read())\n"
        "def twice(gain): return 2 * gain.gain"
    )
    text = """e: {kind: simulation, system: {kind: logistic}, duration: 9, skip: [plot, report],
        measure: ["mine.py:gain", "mine.py:twice"], sweep: {seed: %s}}"""
    for gain, seeds, options in ("1", [0, 1], []), ("2", [0], ["-R", "measure"]), ("2", [0, 1], []):
        (tmp_path / "gain.txt").write_text(gain)
        run(study := write_study(tmp_path, text % seeds), *options)
    assert summary(study, "e").twice.values.tolist() == [4, 4]
