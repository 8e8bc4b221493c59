"""Studies that go on: from point to point, from a shorter run, and after a kill."""

import contextlib
import os
import signal
import subprocess
import time

import numpy as np
import pytest
import xarray as xr
from PIL import Image
from running import CHAOSEP, due, run, summary, write_study

import chaosep as cs

MINE = """
import pathlib
import time

import chaosep as cs


class Fold(cs.Flow):
    push: float = 0.0
    variables, start, spread, step = ("x",), (-1.0,), 0.1, 0.05

    @staticmethod
    def equation(state, constants, out):
        out[0] = constants[0] + state[0] - state[0] ** 3


class Slow(cs.Nikolaevskiy):
    def nonlinear(self, u, grid):
        if pathlib.Path("slow").exists():
            time.sleep(2e-4)
        return super().nonlinear(u, grid)
"""
FOLD = """
fold:
  kind: simulation
  system: {kind: "mine.py:Fold"}
  duration: 100
  lyapunov: {count: 1}
  sweep: {system.push: {from: -0.6, to: 0.6, count: 7, back: true}}
  continuation: system.push
"""


def with_own_code(folder, text, **top):
    (folder / "mine.py").write_text(MINE)
    return write_study(folder, text, **top)


def point(study, name, result, **values):
    return cs.open_point(study.parent / "my results" / name, result, **values).load()


def log_of(study):
    return "".join(each.read_text() for each in study.parent.glob("my results/logs/simulate/*"))


def test_a_chain_up_and_down_shows_hysteresis(tmp_path):
    study = with_own_code(tmp_path, FOLD, batch_seconds=0.003)
    assert 1 < due(study)["simulate"] < 13  # so that points go on within jobs and between them
    run(study)
    found = summary(study, "fold")
    assert found.direction.values.tolist() == ["up"] * 7 + ["down"] * 6
    # The lower branch ends at a push of 0.385, and the upper one at −0.385.
    for link, push in enumerate(found.push.values):
        roots = np.roots([-1, 0, 1, push])
        expected = (np.max if 5 <= link <= 10 else np.min)(roots[np.isreal(roots)].real)
        end = point(study, "fold", "series", link=link).state[-1]
        assert end.item() == pytest.approx(expected, abs=1e-3)
        assert point(study, "fold", "flow_maxima", link=link).maxima[0] == pytest.approx(expected)
        assert found.largest_exponent[link] == pytest.approx(1 - 3 * expected**2, rel=1e-2)
    assert point(study, "fold", "series", push=0, direction="down").time[0] == 0
    assert (tmp_path / "my results" / "fold" / "figures" / "bifurcation.pdf").exists()
    assert due(study) == {}


def test_a_chain_of_fields_is_the_librarys(tmp_path):
    study = write_study(
        tmp_path,
        """
        chain:
          kind: simulation
          system: {kind: local_cgl, points: 16}
          duration: 30
          noise: 1e-4
          sweep: {system.c2: [-1.5, -2.5, -1.7], seed: [0, 1]}
          continuation: c2
          skip: [plot, report]
        """,
    )
    run(study)
    expected = None
    for c2 in -1.5, -2.5, -1.7:
        system = cs.LocalCGL(points=16, c2=c2)
        expected = cs.simulate(system, duration=30, noise=1e-4, seed=1, initial=expected)
        found = point(study, "chain", "observed", c2=c2, seed=1)
        np.testing.assert_array_equal(found.phase, expected.phase)


GROWING = """
field: {kind: simulation, system: {kind: local_cgl}, duration: %d, skip: [plot, report]}
maps:
  kind: simulation
  system: {kind: henon}
  duration: %d
  variable: y
  sweep: {seed: [0, 1]}
  skip: [plot, report]
"""


def test_a_longer_duration_computes_only_the_new_part(tmp_path):
    (fresh := tmp_path / "fresh").mkdir()
    run(write_study(tmp_path, GROWING % (200, 200)))
    grown, anew = (write_study(each, GROWING % (500, 500)) for each in (tmp_path, fresh))
    run(grown)
    run(anew)
    assert log_of(grown).count("Going on after 200 of 500 samples") == 3
    xr.testing.assert_identical(summary(grown, "field"), summary(anew, "field"))
    for name, result, values in ("field", "observed", {}), ("maps", "series", {"seed": 1}):
        xr.testing.assert_identical(
            *(point(each, name, result, **values) for each in (grown, anew))
        )


def test_a_killed_simulation_resumes(tmp_path):
    text = """
    long: {kind: simulation, system: {kind: "mine.py:Slow"}, duration: 1500, transient: 0,
           skip: [plot, report]}
    """
    study, checkpoints = with_own_code(tmp_path, text), tmp_path / "my results/store/.checkpoints"
    (tmp_path / "slow").touch()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "start_new_session": True}
    with subprocess.Popen([CHAOSEP, "run", study.name], cwd=tmp_path, **quiet) as process:
        while process.poll() is None and len(list(checkpoints.glob("*/*.nc"))) < 2:
            time.sleep(0.1)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    (tmp_path / "slow").unlink()
    first, second, *_ = sorted(checkpoints.glob("*/*.nc"))
    second.write_bytes(second.read_bytes()[:-9] + b"corrupted")

    intact = cs.load(first).sizes["time"]
    run(study)
    assert f"Going on after {intact} of" in log_of(study)
    expected = cs.simulate(cs.Nikolaevskiy(), duration=1500, transient=0)
    np.testing.assert_array_equal(point(study, "long", "observed").amplitude, expected.amplitude)
    assert summary(study, "long").field_std == pytest.approx(expected.amplitude.std().item())
    assert not list(checkpoints.iterdir())


def test_planes_in_a_study(tmp_path):
    study = write_study(
        tmp_path,
        """
        spots:
          kind: simulation
          system: {kind: gray_scott, dimensions: 2, points: 48, length: 0.3}
          duration: 50
          transient: 200
        holes:
          kind: decomposition
          system:
            {kind: local_cgl, dimensions: 2, points: 48, diffusion: 4e-4, boundary: periodic}
          duration: 200
          transient: 50
          observe: {points: 6, pool: true}
          ica: {tol: 1e-3}
        """,
    )
    run(study)
    spots = cs.simulate(
        cs.GrayScott(dimensions=2, points=48, length=0.3), duration=50, transient=200
    )
    np.testing.assert_allclose(summary(study, "spots").field_max, [spots.u.max(), spots.v.max()])
    with Image.open(tmp_path / "my results" / "spots" / "figures" / "movie.gif") as movie:
        assert movie.n_frames == 5

    system = cs.LocalCGL(dimensions=2, points=48, diffusion=4e-4, boundary="periodic")
    field, found = cs.simulate(system, duration=200, transient=50), summary(study, "holes")
    assert found.defect_density == pytest.approx(cs.stats.defects(field).density.item())
    assert found.sech_r2 > 0.8
    xr.testing.assert_equal(point(study, "holes", "pooled"), cs.observe(field, points=6, pool=True))
