import textwrap
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from chaosep import InputError
from chaosep.study.expanding import expand
from chaosep.study.inputs import Inputs
from chaosep.study.planning import Plan
from chaosep.study.reading import read_study
from chaosep.study.receipts import Results
from chaosep.study.sweeps import Range

LOGISTIC = "kind: recurrence\nsystem: {kind: logistic}\nduration: 100\n"
FIELD = "kind: decomposition\nsystem: {kind: local_cgl}\nduration: 100\n"


def study(text):
    return {"experiments": {"e": yaml.safe_load(textwrap.dedent(text))}}


def sweep_of(text):
    return expand(study(text)["experiments"], Inputs([], Results(Path("results")), []))[0]


def values(**fields):
    return Range.model_validate({"from": fields.pop("start"), **fields}).values()


def test_ranges_hold_the_numbers_that_people_mean():
    assert values(start=0, to=0.5, count=6) == [0, 0.1, 0.2, 0.3, 0.4, 0.5]
    assert values(start="1e-3", to=1, count=4, scale="log") == [1e-3, 1e-2, 0.1, 1]
    assert values(start=0.3, to=-0.3, step=0.3) == [0.3, 0, -0.3]
    assert values(start=2, to=5) == [2, 3, 4, 5]


@given(st.floats(-1e3, 1e3), st.floats(0.1, 1e3), st.integers(1, 50))
def test_ranges_are_numpys(start, width, count):
    found = values(start=start, to=start + width, count=count)
    np.testing.assert_allclose(found, np.linspace(start, start + width, count), rtol=0, atol=1e-11)


def test_numbers_that_yaml_leaves_as_text():
    sweep = sweep_of(
        """
        kind: recurrence
        system: {kind: lorenz, beta: 8/3}
        duration: 1e1
        rqa: {window: 1e2}
        sweep: {rqa.threshold: [5e-5, 1]}
        """
    )
    assert (sweep.points[0].system.beta, sweep.points[0].rqa.window) == (8 / 3, 100)
    assert sweep.coordinates["threshold"]["values"] == [5e-5, 1]


def test_numbers_are_in_order_and_numeric_labels_stay_numbers():
    sweep = sweep_of(
        LOGISTIC
        + """sweep:
  system.r: [4, 3.6, 3.8]
  rqa.threshold: [0.3, 0.2, 0.1]
  size: {labels: [10, 2, 5e1], duration: [100, 20, 500]}"""
    )
    found = {name: each["values"] for name, each in sweep.coordinates.items()}
    assert found == {
        "r": [3.6, 3.8, 4],
        "threshold": [0.3, 0.2, 0.1],
        "size": [2, 10, 50],
        "duration": [20, 100, 500],
    }
    assert sweep.describe([0, 4]) == "r=3.6, threshold=0.3..0.2, size=2..10"


@pytest.mark.parametrize(
    ("skip", "left"),
    [
        ("[pca, whiten]", ["observed", "ica", "statistics"]),
        ("ica", ["observed", "whiten", "pca"]),
    ],
)
def test_a_skipped_stage_takes_those_along_that_need_it(tmp_path, skip, left):
    plan = Plan({"results": str(tmp_path), **study(f"{FIELD}skip: {skip}")}, [])
    assert list(plan.tasks["e"].points[0]) == left


def test_dimensions_groups_and_seeds():
    sweep = sweep_of(
        FIELD
        + """sweep:
  regime: {system.c1: [1, 2], system.c2: [-1.5, -1]}
  pca.components: [3, 4]
  ica.components: [5, null]
  seed: [7, 8, 9]"""
    )
    assert [axis.name for axis in sweep.axes] == [
        "regime",
        "pca_components",
        "ica_components",
        "seed",
    ]
    assert sweep.coordinates["c2"] == {
        "dim": "regime",
        "values": [-1.5, -1],
        "attrs": {"long_name": "c2", "key": "system.c2", "label": "$c_2$"},
    }
    assert sweep.coordinates["ica_components"]["values"] == ["5", "null"]
    assert {(p.system.c1, p.system.c2) for p in sweep.points} == {(1, -1.5), (2, -1)}
    assert [(p.seed, p.ica.seed) for p in sweep.points[:3]] == [(7, 7), (8, 8), (9, 9)]


@pytest.mark.parametrize(
    "text",
    [
        FIELD + "ica: {seed: 3}\nsweep: {seed: [0, 1], system.diffusion: [1e-4, 2e-4]}",
        "kind: extraction\nduration: 20\nsweep: {system.kind: [lorenz, rossler], seed: [1, 2]}",
        "kind: simulation\nsystem: {kind: local_cgl}\nduration: 9\n"
        "sweep: {system.points: [1024, 256]}",
        "kind: recurrence\n"
        "sweep: {duration: [9, 10], system: [{kind: henon, a: 1}, {kind: lorenz}]}",
        "kind: extraction\ndata: {path: a.nc}\nextract: {method: search}\n"
        "sweep: {extract.band: [[1, 2], [3, 4]]}",
    ],
)
def test_the_resolved_study_describes_the_same_points(text):
    sweep = sweep_of(text)
    again = sweep_of(yaml.safe_dump(sweep.resolved(), sort_keys=False))
    assert [p.model_dump() for p in again.points] == [p.model_dump() for p in sweep.points]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FIELD + "ica: {toll: 1}", "experiments.e.ica.toll: unknown key; did you mean 'tol'"),
        (FIELD + "swep: {seed: [1]}", "swep: unknown key; did you mean 'sweep'"),
        (FIELD + "sweep: {system.difusion: [1]}", "system.difusion: .* 'diffusion'"),
        (
            FIELD + "sweep: {system.diffusion: [1, -1]}",
            "system.diffusion: should be greater than 0",
        ),
        (FIELD + "sweep: {seed: {form: 1, to: 3}}", "sweep.seed.form: .* 'from'"),
        (FIELD + "sweep: {seed: [1, 1]}", "repeats a value"),
        (FIELD + "sweep: {seed: 3}", "give a list"),
        (FIELD + "sweep: {both: {seed: [1, 2], duration: [1]}}", "one length"),
        (FIELD + "observe: {points: 100}", "observe.points: .* 256 grid points"),
        (FIELD + "ica: {solver: lbgfs}", "ica.solver: should be 'lbfgs'"),
        (FIELD + "data: {path: a.nc}", "either system or data"),
        (FIELD + "rqa: {}", "rqa: unknown key"),
        (FIELD.replace("local_cgl", "locl_cgl"), "system.kind: .* did you mean 'local_cgl'"),
        (FIELD.replace("decomposition", "decompose"), "kind: .* did you mean 'decomposition'"),
        (FIELD.replace("duration: 100", ""), "duration is required"),
        (FIELD.replace("100", "yes"), "duration: should be a number"),
        (LOGISTIC + "interval: 0.5", "whole numbers"),
        (LOGISTIC + "observe: {points: 2}", "observe does not apply to logistic"),
        (LOGISTIC + "rqa: {embedding: 50, delay: 3}", "too short"),
        (LOGISTIC + "rqa: {window: 500}", "window"),
        (FIELD + "skip: [pac]", "skip: .* did you mean 'pca'"),
        (FIELD + "plot: [kurtosys]", "e.plot: .* did you mean 'kurtosis'"),
        (FIELD + "figure: {labels: {sech_rat: a}}", "figure.labels: .* 'sech_rate'"),
        (FIELD + "figure: {against: c2}\nsweep: {system.c1: [1, 2]}", "figure.against: .* 'c1'"),
        (LOGISTIC + "claims: {a: {claim: So., of: DETT, low: 0}}", "claims.a.of: .* 'DET'"),
        (
            LOGISTIC + "claims: {a: {claim: So., of: L, where: {norm: maxx}, low: 0}}\n"
            "sweep: {rqa.norm: [max, euclidean]}",
            "claims.a.where.norm: .* did you mean 'max'",
        ),
        ("kind: recurrence\ndata: {path: 'nowhere/*.csv'}", "no file matches"),
        (FIELD + "ica: {components: 500}", "ica.components"),
        ("kind: recurrence\ndata: {path: nowhere.nc}", "nowhere.nc: there is no such file"),
        (
            LOGISTIC + "sweep: {seed: {from: 1, to: 1e6}, system.r: {from: 3, to: 4, count: 1e6}}",
            "1,000,000,000,000 points",
        ),
    ],
)
def test_mistakes_are_named_before_anything_is_written(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        Plan({"results": str(tmp_path), **study(text)}, [])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["../up", "a/b", "store", "{x}", ".hidden", "claims.csv", "$(ls)"])
def test_names_that_make_no_safe_folder_are_refused(name):
    with pytest.raises(InputError, match="experiments: "):
        Plan({"experiments": {name: yaml.safe_load(LOGISTIC)}}, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("experiments:\n  a: 1\n  a: 2", "line 3: 'a' stands twice"),
        ("a: [1", "line 1"),
        ("", "needs"),
    ],
)
def test_broken_study_files(tmp_path, text, message):
    (tmp_path / "study.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_study(tmp_path / "study.yaml")


def test_an_input_is_never_an_output(tmp_path):
    saved = tmp_path / "e" / "study.yaml"
    saved.parent.mkdir()
    saved.write_text(yaml.safe_dump(study(LOGISTIC)))
    with pytest.raises(InputError, match="would overwrite its input"):
        Plan({"results": str(tmp_path), **study(LOGISTIC)}, [saved])
