import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from test_commands import chaosep  # noqa: F401

import chaosep as cs

FIRST, OTHER = (
    cs.simulate(cs.Lorenz(), duration=60, interval=0.1, seed=seed).state.values for seed in (0, 1)
)
X, Y, Z = FIRST.T


@pytest.fixture
def rqa(chaosep):  # noqa: F811
    for name, values in ("a.csv", FIRST), ("b.csv", OTHER):
        pd.DataFrame(values, columns=list("xyz")).to_csv(name, index=False, float_format="%.17g")
    return lambda line: chaosep(f"rqa {line}")


def numbers(rqa, line):
    status, out, err = rqa(f"{line} --json")
    assert status == 0, err
    return json.loads(out)


def assert_same(found, expected):
    np.testing.assert_allclose(np.array(found, float), expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("line", "x", "options"),
    [
        ("--column x --cross y", X, {"cross": Y}),
        ("--column x --joint 3", X, {"joint": Z}),
        ("--column y --joint b.csv", Y, {"joint": OTHER[:, 1]}),
        ("--column x --cross b.csv --other-column z", X, {"cross": OTHER[:, 2]}),
        ("--joint z", pd.DataFrame(FIRST[:, :2]), {"joint": Z}),
        ("--joint b.csv", pd.DataFrame(FIRST), {"joint": pd.DataFrame(OTHER)}),
        ("--trajectory --cross b.csv", FIRST, {"cross": OTHER}),
        ("--column x --threshold-std 0.2,0.4", X, {"threshold_std": [0.2, 0.4]}),
        ("--column x --window 200 --per-window", X, {"window": 200, "per_window": True}),
    ],
)
def test_the_measures_are_the_librarys(rqa, line, x, options):
    found, expected = numbers(rqa, f"a.csv {line}"), cs.rqa(x, **options)
    for name in "DET", "threshold":
        assert_same(found[name], expected[name])


def test_each_column_gets_its_test_and_its_intervals(rqa):
    found = numbers(rqa, "a.csv --joint b.csv --significance --count 9 --seed 3")
    assert_same(
        found["p_value"][1], cs.rqa_significance(Y, joint=OTHER[:, 1], count=9, seed=3).p_value
    )
    found = numbers(rqa, "a.csv --column z --significance --kind pseudo_periodic --count 5")
    assert_same(found["null"], cs.rqa_significance(Z, kind="pseudo_periodic", count=5).null)
    found = numbers(rqa, "a.csv --intervals --level 0.8 --blocks 5")
    assert_same(found["low"][0], cs.rqa_intervals(X, level=0.8, blocks=5).low)


@pytest.mark.parametrize(
    ("line", "variable", "words"),
    [
        ("--column x --cross y", "DET", "chaosep diagnose"),
        ("--significance --count 5", "p_value", "Null hypothesis: linear Gaussian noise"),
        ("--intervals", "low", "one longest line"),
        ("--column x --window 100 --intervals", "DET_low", "No interval for"),
        ("--network --paths", "degree", "average_path_length"),
        ("--column x --distances --bins 20", "distance", "largest"),
        ("b.csv --column x --network", "transitivity", "b.csv"),
    ],
)
def test_every_task_has_a_summary_files_and_a_plot(rqa, line, variable, words):
    status, out, err = rqa(f"a.csv {line} -o out.nc --plot out.svg")
    assert status == 0, err
    assert words in out
    assert Path("out.svg").exists()
    assert_same(numbers(rqa, f"a.csv {line} -o out.csv")[variable], cs.load("out.nc")[variable])
    assert len(pd.read_csv("out.csv"))


def test_a_cohort_pairs_the_columns_of_each_file(rqa):
    found = numbers(rqa, "a.csv b.csv --column x --cross y --no-shared")
    assert_same(
        np.ravel(found["DET"]),
        [cs.rqa(each[:, 0], cross=each[:, 1]).DET for each in (FIRST, OTHER)],
    )


def test_a_result_names_its_second_series(rqa):
    rqa("a.csv --column x --joint b.csv --other-column z -o out.nc")
    assert json.loads(cs.load("out.nc").parameters)["pair"] == {
        "joint": "b.csv",
        "other_column": "z",
    }


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--cross y --joint z", "exclude each other"),
        ("--cross c.csv", "there is no file 'c.csv'"),
        ("--cross y --other-column z", "need a file"),
        ("--cross x,y,z", "name it with --column"),
        ("--column x --cross y,z", "do not pair off"),
        ("--cross b.csv -o b.csv --force", "is the input"),
        ("--count 9", "--count needs --significance"),
        ("--paths", "--paths needs --network"),
        ("--level 0.9", "need --intervals"),
        ("--network --window 100", "--window does not go with --network"),
        ("--network --significance", "exclude each other"),
        ("--network --cross y", "no triangles"),
        ("--distances", "give --column"),
        ("--distances --column x --joint y", "--joint does not go with --distances"),
        ("--significance --kind twins", "'twin'"),
        ("b.csv --significance", "takes one file"),
    ],
)
def test_bad_input_is_named(rqa, line, message):
    status, out, err = rqa(f"a.csv {line}")
    assert (status, out) == (2, "")
    assert message in err
