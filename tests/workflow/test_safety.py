"""What is the user's stays theirs, and what goes wrong stays with its point."""

import contextlib
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import xarray as xr
from running import CHAOSEP, ROOT, call, due, run, snapshot, summary, write_study

import chaosep as cs
from chaosep.study.stages import STAGES

ROUTE = """
route:
  kind: recurrence
  system: {kind: logistic}
  duration: 300
  rqa: {embedding: 1}
  skip: [plot, report]
  sweep: {system.r: [3.6, 3.8, 4]}
"""


def test_a_folder_with_the_users_files_is_refused_untouched(tmp_path):
    text = "sea: {kind: simulation, system: {kind: local_cgl}, duration: 5, keep_field: true}"
    study = write_study(tmp_path, text, results=".")
    cs.save(cs.simulate(cs.LocalCGL(), duration=2), tmp_path / "sea" / "field.nc")
    (tmp_path / "sea" / "summary.csv").write_text("precious")
    before = snapshot(tmp_path)
    assert "sea/summary.csv, sea/field.nc, which chaosep did not write" in run(study, status=2)
    assert snapshot(tmp_path) == before


def test_an_edited_file_of_ours_is_set_aside_and_a_new_one_is_refused(tmp_path):
    study, folder = write_study(tmp_path, ROUTE), tmp_path / "my results" / "route"
    run(study)
    table = (folder / "summary.csv").read_text()
    (folder / "summary.csv").write_text(table + "my remark")
    assert ".set-aside" in run(study)
    assert (folder / "summary.csv").read_text() == table
    assert next(folder.parent.glob(".set-aside/*/route/summary.csv")).read_text().endswith("remark")

    (folder / "claims.csv").write_text("precious")
    write_study(tmp_path, ROUTE + "  claims: {a: {claim: So., of: DET, low: 0}}")
    assert "claims.csv, which chaosep did not write" in run(study, status=2)


def test_the_folder_is_the_one_that_was_typed_in_an_environment_with_a_space(tmp_path):
    (tmp_path / "my env").symlink_to(sys.prefix)
    python = tmp_path / "my env" / Path(sys.executable).relative_to(sys.prefix)
    study = write_study(tmp_path, ROUTE)
    call([python, "-m", "chaosep", "run", study.name, "--out", "run #2: 'x'"], tmp_path)
    assert (tmp_path / "run #2: 'x'" / "route" / "summary.nc").exists()
    assert not (tmp_path / "run").exists()


def test_redoing_a_stage_takes_all_that_follows(tmp_path):
    study = write_study(tmp_path, ROUTE)
    run(study)
    assert due(study, "-R", "simulate") == {"simulate": 1, "rqa": 1, "summarise": 1}
    output = call([CHAOSEP, "run", study.name, "--redo", "rqa"], tmp_path)
    assert re.findall(r"route: (\w+).* done", output) == ["rqa", "summarise"]
    assert "did you mean 'rqa'" in call([CHAOSEP, "run", study.name, "--redo", "qra"], tmp_path, 2)

    shutil.rmtree(tmp_path / "my results" / "store" / "simulate")
    assert due(study) == {"simulate": 1, "summarise": 1}


@pytest.mark.parametrize(
    ("death", "reason"),
    [
        ("np.ones(10**16)", "MemoryError"),
        ("os.kill(os.getpid(), 9)", "killed, most likely for want of memory"),
    ],
)
def test_a_point_without_memory_is_marked_and_tried_again(tmp_path, death, reason):
    (tmp_path / "mine.py").write_text(f"""
import os, numpy as np
def peak(series):
    if 0.94 < series.state.max() < 0.96 and not os.path.exists("more memory"):
        {death}
    return series.state.max()
""")
    study = write_study(tmp_path, ROUTE + "  measure: mine.py:peak")
    assert re.search(f"r=3.8: measure: .*{reason}", run(study, status=1))
    assert summary(study, "route").peak.values[[0, 2]] == pytest.approx([0.9, 1], abs=0.01)
    (tmp_path / "more memory").touch()
    run(study)
    assert summary(study, "route").peak.values == pytest.approx([0.9, 0.95, 1], abs=0.01)


def test_code_that_changes_during_a_run_is_not_stored_under_its_old_key(tmp_path):
    (tmp_path / "mine.py").write_text("""
from pathlib import Path
def one(series):
    Path("mine.py").write_text("def one(series): return 2")
    return 1
""")
    output = run(write_study(tmp_path, ROUTE + "  measure: mine.py:one"), status=1)
    assert "A job failed: measure for route: r=3.6..4" in output
    assert "the code has changed since the run began" in output
    assert not list(tmp_path.glob("*/store/measure/*.json"))


def test_clean_keeps_what_is_used_and_an_export_opens_alone(tmp_path):
    study, results = write_study(tmp_path, ROUTE), tmp_path / "my results"
    run(study)
    run(write_study(tmp_path, ROUTE.replace("[3.6, 3.8, 4]", "[3.8, 4]").replace("ng: 1", "ng: 2")))
    (results / "store" / "rqa" / "mine.nc").write_text("precious")
    assert "Removed 1 stored files" in call([CHAOSEP, "clean", results], tmp_path)
    assert (results / "store" / "rqa" / "mine.nc").exists()
    assert due(study) == {}

    expected = cs.open_point(results / "route", "series", r=4).load()
    call([CHAOSEP, "export", results / "route", "copy"], tmp_path)
    assert "exists" in call([CHAOSEP, "export", results / "route", "copy"], tmp_path, status=2)
    shutil.rmtree(results)
    copy = (tmp_path / "copy").rename(tmp_path / "sent")
    xr.testing.assert_identical(cs.open_point(copy, "series", r=4), expected)
    assert cs.load(next(copy.glob("store/simulate/*.nc"))).sizes["entry"] == 2


def test_a_terminal_shows_progress_then_the_numbers(tmp_path):
    study = write_study(tmp_path, ROUTE.replace("[plot, report]", "plot"))
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    streams = {"stdout": terminal, "stderr": terminal}
    shown = b""
    with subprocess.Popen([CHAOSEP, "run", study.name], cwd=tmp_path, env=environment, **streams):
        os.close(terminal)
        with contextlib.suppress(OSError):  # which tells that the other side has closed
            while part := os.read(screen, 4096):
                shown += part
    os.close(screen)
    text = re.sub(r"\x1b\[[\d;?]*\w", "", shown.decode())
    assert re.search("route .*simulate 3/3  rqa 0/3", text)
    assert re.search(r"DET +0.\d+ \(", text)
    assert text.rstrip().endswith("my results/route/report.html")
    assert not re.search("[0-9a-f]{20}", text)


def test_ctrl_c_stops_a_run(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import time\ndef slow(series):\n    open('begun', 'w').close(); time.sleep(600)"
    )
    study = write_study(tmp_path, ROUTE + "  measure: mine.py:slow")
    with subprocess.Popen(
        [CHAOSEP, "run", study.name], cwd=tmp_path, start_new_session=True
    ) as process:
        while not (tmp_path / "begun").exists():
            assert process.poll() is None
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
    assert process.returncode == 130
    assert not list(tmp_path.glob("*/store/measure/*.json"))


def test_the_rules_name_every_input_of_their_stages():
    text = "".join(file.read_text() for file in ROOT.glob("workflow/rules/*.smk"))
    for name, stage in STAGES.items():
        read = set(re.findall(rf'study\.{name}\.reads\("(\w+)"\)', text))
        own = {"estimate": set(), "share": {"estimates"}, "measure": {"datasets"}}
        own["simulate"] = {"before"}
        assert read == own.get(name, {*stage.needs, *stage.uses})
        assert f"\nrule {name}:" in text
