"""Interrupts, forks, code pages, and requests that would never end."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from running import CHAOSEP, call

import chaosep as cs
from chaosep.systems import equation_stepper

# The interrupt comes from within, once `hook` shows that a very long computation is under way.
INTERRUPTED = """
import itertools, os, signal, sys, numpy as np
from chaosep.cli.main import main
from chaosep.{module} import {owner} as owner

signal.signal(signal.SIGINT, signal.default_int_handler)
calls, original = itertools.count(), owner.{function}

def hook(*arguments):
    if next(calls) == 3:
        os.kill(os.getpid(), signal.SIGINT)
    return original(*arguments)

owner.{function} = hook
np.save("long.npy", np.random.default_rng(0).normal(size=2_000_000))
main()
"""
COUNTING = {"module": "recurrence", "owner": "tally", "function": "_count_verticals"}
STEPPING = {"module": "systems", "owner": "stepping", "function": "ready"}


@pytest.mark.parametrize(
    ("words", "hook"),
    [
        ("rqa long.npy --embedding 3 --delay 1 --threshold 1", COUNTING),
        ("rqa long.npy --embedding 3 --delay 1 --threshold 1 --window 20000 --step 10", COUNTING),
        ("simulate lorenz --interval 1e9 --duration 3e9 -o out.nc", STEPPING),
    ],
    ids=["rqa", "windows", "simulate"],
)
def test_ctrl_c_stops_a_command_cleanly(tmp_path, words, hook):
    command = [sys.executable, "-c", INTERRUPTED.format(**hook), *words.split()]
    output = call(command, tmp_path, status=128 + signal.SIGINT, NUMBA_NUM_THREADS="2")
    assert "Traceback" not in output
    assert not (tmp_path / "out.nc").exists()


@pytest.mark.parametrize("system", [cs.Lorenz(), cs.Henon(), cs.KuramotoSivashinsky()], ids=repr)
def test_pauses_for_ctrl_c_do_not_change_an_orbit(monkeypatch, system):
    options = {"duration": 4, "interval": 1, "transient": 0}
    expected = cs.simulate(system, **options).to_dataarray("name")
    monkeypatch.setattr(equation_stepper, "_AT_ONCE", 5)
    found = cs.simulate(system, **options).to_dataarray("name")
    np.testing.assert_allclose(found, expected, atol=1e-8)


FORKED = """
import os, numba, numpy as np, chaosep as cs

cs.rqa(np.random.default_rng(0).normal(size=6000))
if os.fork() == 0:
    print(numba.njit(parallel=True)(lambda x: (x + 1).sum())(np.zeros(1000)), flush=True)
    os._exit(0)
raise SystemExit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


def test_a_process_forked_after_rqa_can_use_numbas_threads(tmp_path):
    assert "1000.0" in call([sys.executable, "-c", FORKED], tmp_path, NUMBA_NUM_THREADS="2")


@pytest.mark.parametrize(
    ("words", "status", "expected"),
    [
        ("--help", 0, "simulate"),
        ("rqa --help", 0, "--threshold"),
        ("simulate local-cgl --help", 0, "--points"),
        ("extract mixed.npy", 0, "period"),
        ("rqa λ.npy", 2, ".npy"),
    ],
)
def test_output_survives_a_code_page_without_greek(tmp_path, words, status, expected):
    mixed = cs.mix(cs.simulate(cs.Henon(), duration=400)).mixtures
    np.save(tmp_path / "mixed.npy", mixed)
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [CHAOSEP, *words.split()], cwd=tmp_path, env=environment, capture_output=True
    )
    output = (done.stdout + done.stderr).decode("cp1252")
    assert done.returncode == status and expected in output, output


@pytest.mark.parametrize("system", [cs.Lorenz(), cs.Henon(), cs.LocalCGL()], ids=repr)
@pytest.mark.parametrize(
    "options",
    [
        {"duration": 10, "interval": 1e30},
        {"duration": 1e31, "interval": 1e30},
        {"duration": 1e300},
        {"duration": 10, "transient": 1e30},
        {"duration": 1e308, "interval": 1e308, "transient": 1e308},
    ],
    ids=str,
)
def test_a_simulation_that_would_never_end_is_refused(system, options):
    with pytest.raises(cs.InputError, match="limit"):
        cs.simulate(system, **options)


def test_choose_embedding_refuses_what_rqa_would():
    with pytest.raises(cs.InputError, match="limit of 5,000,000"):
        cs.choose_embedding(np.zeros(5_000_001))
