import statistics

import numpy as np
import pandas as pd
import pytest
from running import CHAOSEP, call, due, run, summary, write_study

import chaosep as cs
from chaosep.cohorts.files import matching, traits

INTERVALS = {"p1": 0.02, "p2": 0.01, "p10": 0.04}
STUDY = (
    "patients: {kind: recurrence, data: {path: 'records/*.csv', table: records/subjects.csv%s}%s}"
)


@pytest.fixture
def series(tmp_path):
    (tmp_path / "records").mkdir()
    found = {}
    for k, (name, interval) in enumerate(INTERVALS.items()):
        found[name] = cs.simulate(cs.Lorenz(), duration=20, interval=interval).state[:, 0].values
        pd.DataFrame({f"lead {k}": found[name]}).to_csv(
            tmp_path / "records" / f"{name}.csv", index=False
        )
    (tmp_path / "records" / "p3.csv").write_text("v\n" + "1\n2\nNaN\n4\n" * 50)
    (tmp_path / "records" / "subjects.csv").write_text(
        "id,group,age\np10,=ill,70\np2,well,35\np1,=ill,50\np3,well,20\n"
    )
    return found


def assert_rows(table, series, shared):
    own = {name: cs.choose_embedding(values) for name, values in series.items()}
    names = ("embedding", "delay", "theiler")
    agreed = {key: statistics.median(int(each[key]) for each in own.values()) for key in names}
    assert len({int(each.delay) for each in own.values()}) == 3
    assert table.file.str.removeprefix("records/").tolist() == [
        "p1.csv",
        "p2.csv",
        "p3.csv",
        "p10.csv",
    ]
    assert table.age.tolist() == [50, 35, 20, 70]
    assert table.group.tolist() == ["'=ill", "well", "well", "'=ill"]
    assert table.failed.tolist() == [False, False, True, False]
    assert "row 4" in table.reason[2]
    for row, values in zip(table[~table.failed].itertuples(), series.values(), strict=True):
        expected = cs.rqa(values, **agreed if shared else {})
        assert (row.length, row.delay) == (len(values), expected.delay)
        assert pytest.approx(expected.ENTR.item()) == row.ENTR


@pytest.mark.parametrize("shared", [True, False])
def test_a_study_and_the_command_give_a_row_for_each_file(tmp_path, series, shared):
    study = write_study(tmp_path, STUDY % (f", shared: {shared}", ""))
    assert "1 of 4 points failed" in run(study, status=1)
    assert_rows(pd.read_csv(tmp_path / "my results" / "patients" / "summary.csv"), series, shared)
    assert summary(study, "patients").DET.dims == ("file",)

    options = ["--table", "records/subjects.csv", "-o", "out.csv", "--plot", "out.png"]
    files = ["records/p1.csv", "records/"]
    call([CHAOSEP, "rqa", *files, *options, *["--no-shared"] * (not shared)], tmp_path, status=1)
    assert_rows(pd.read_csv(tmp_path / "out.csv"), series, shared)


def test_windows_have_rows_of_their_own_and_a_new_file_is_computed_alone(tmp_path, series):
    (tmp_path / "records" / "p3.csv").unlink()
    rqa = ", rqa: {embedding: 3, delay: 4, window: 400, step: 400}, skip: report"
    study = write_study(tmp_path, STUDY % ("", rqa), batch_seconds=1e-9)
    assert "names p3, for which there is no file" in run(study)
    table = pd.read_csv(tmp_path / "my results" / "patients" / "summary.csv")
    assert table.groupby("file").start.count().to_dict() == {"p1.csv": 2, "p2.csv": 5, "p10.csv": 1}
    expected = cs.rqa(series["p2"], embedding=3, delay=4, window=400, step=400)
    np.testing.assert_allclose(table.DET[table.file == "p2.csv"], expected.DET)

    np.savetxt(tmp_path / "records" / "p3.csv", series["p1"][::-1])
    assert due(study) == {"estimate": 1, "rqa": 1, "summarise": 1, "plot": 1}


def test_decompositions_share_their_number_of_components(tmp_path):
    for name, samples in ("a", 40), ("b", 400):
        np.save(tmp_path / name, np.random.default_rng(0).laplace(size=(samples, 6)))
    text = "e: {kind: decomposition, data: {path: '*.npy'}, ica: {steps: 30}, skip: [pca, whiten]}"
    run(study := write_study(tmp_path, text))
    found = summary(study, "e")
    assert (found.own_components.values.tolist(), found.components.values.tolist()) == (
        [4, 6],
        [4, 4],
    )


@pytest.mark.parametrize(
    "text",
    [
        "file,age,group\na/1.txt,1.5,x\nb/1.txt,,y\n",
        "Our subjects\n\nAge;Group;File\n;y;data\\B\\1.txt\r\n1,5;x;data\\a\\1.txt\r\n",
        "subject\tage\tgroup\nb/1\tNA\ty\na/1\t1.5\tx",
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    (tmp_path / "table.csv").write_text(text)
    columns, remarks = traits(tmp_path / "table.csv", ["a/1.txt", "b/1.txt"])
    np.testing.assert_equal(list(columns.values()), [[1.5, np.nan], ["x", "y"]])
    assert remarks == []


@pytest.mark.parametrize(
    ("text", "message"),
    [("file,age\na,1\na.txt,2\nA.txt,3", "2 rows are about"), ("id,age\nb,1", "no column names")],
)
def test_a_table_that_does_not_fit(tmp_path, text, message):
    (tmp_path / "table.csv").write_text(text)
    with pytest.raises(cs.InputError, match=message):
        traits(tmp_path / "table.csv", ["a.txt"])


def test_a_pattern_finds_recordings_only(tmp_path):
    for name in "in [1]/x/10.csv", "in [1]/x/9.csv", "in [1]/x/.DS_Store", "in [1]/y/9.csv":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert list(matching("in [1]/x", tmp_path)) == ["9.csv", "10.csv"]
    assert list(matching("**/9.csv", tmp_path / "in [1]")) == ["x/9.csv", "y/9.csv"]


def test_channels_keep_their_names_and_a_flat_file_fails(tmp_path):
    values = np.sin(np.outer(np.arange(300), [0.3, 0.4]))
    frames = {"001": {"Fz": values[:, 0], "Pz": values[:, 1]}, "002": {"Pz": values[:, 1]}}
    (tmp_path / "in").mkdir()
    for name, columns in (frames | {"003": {"Pz": np.ones(300)}}).items():
        pd.DataFrame(columns).to_csv(tmp_path / "in" / f"{name}.csv", index=False)
    (tmp_path / "t.csv").write_text("id,age\n1,30\n2,40\n3,50")
    text = "e: {kind: recurrence, data: {path: in, table: t.csv}, figure: {against: age}}"
    assert "not every file has the channels Fz" in run(write_study(tmp_path, text), status=1)
    for options in [], ["--force"]:
        call([CHAOSEP, "rqa", "in", "--table", "t.csv", "-o", "in/out.csv", *options], tmp_path, 1)
    for file in "in/out.csv", "my results/e/summary.csv":
        table = pd.read_csv(tmp_path / file)
        assert table.channel[:3].tolist() == ["Fz", "Pz", "Pz"]
        assert (table.age.tolist(), table.DET[1]) == ([30, 30, 40, 50], table.DET[2])
        assert "constant" in table.reason[3]
