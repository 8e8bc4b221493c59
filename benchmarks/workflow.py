"""Studies from an empty results folder, start-up and figures included."""

import numpy as np
import xarray as xr
import yaml

import chaosep as cs
from benchmarks import inputs
from benchmarks.cases import Trial, case
from benchmarks.commands import chaosep

RQA = {"embedding": 3, "delay": 3, "threshold": 0.1}


def study(experiment, *options, variable=None):
    path = inputs.FOLDER / "study.yaml"
    path.write_text(yaml.safe_dump({"experiments": {"timed": experiment}}))

    def read(_, folder):
        return variable and xr.load_dataset(folder / "results/timed/summary.nc")[variable]

    return chaosep("run", path, "--", "--cores", 1, *options, read=read)


def route_to_chaos(size):
    sweep = {"system.r": {"from": 3.5, "to": 4, "count": size}}
    system = {"kind": "logistic"}
    return {"kind": "recurrence", "system": system, "duration": 1000, "rqa": RQA, "sweep": sweep}


def seeds(size):
    return {"seed": {"from": 1, "to": size}}


@case("A recurrence sweep, 1,000 samples each", "points", 10, 1000)
def recurrence(size):
    def loop():
        orbits = (cs.simulate(cs.Logistic(r=r), duration=1000) for r in np.linspace(3.5, 4, size))
        return [float(cs.rqa(orbit, **RQA).RR) for orbit in orbits]

    def agree(ours, theirs):  # the study rounds its values of r, which may part two orbits
        assert np.mean(np.isclose(ours, theirs)) > 0.7

    return Trial(study(route_to_chaos(size), variable="RR"), {"a Python loop": loop}, agree)


@case("Planning that sweep", "points", 10, 1000)
def planning(size):
    return Trial(study(route_to_chaos(size), "--dry-run"))


@case("`open_point`, and 10 more through `Points`", "points", 10, 1000)
def opening(size):
    results = inputs.FOLDER / f"sweep_{size}"
    study(route_to_chaos(size), "--config", f"results={results}").run()
    folder = results / "timed"
    values = cs.load(folder / "summary.nc").r.values[:: size // 10]

    def open_some():
        points = cs.Points(folder)
        return cs.open_point(folder, "series", r=4), [points.open("rqa", r=r) for r in values]

    return Trial(open_some)


@case("A simulation sweep, 1,000 time units each", "points", 2, 20)
def simulation(size):
    experiment = {"kind": "simulation", "system": {"kind": "local_cgl"}, "duration": 1000}
    return Trial(study(experiment | {"sweep": seeds(size)}))


@case("A decomposition sweep, 128 × 5,000 each", "points", 1, 4)
def decomposition(size):
    experiment = {"kind": "decomposition", "system": {"kind": "local_cgl"}, "duration": 5000}
    return Trial(study(experiment | {"sweep": seeds(size)}))


@case("An extraction sweep, 2 × 1,000 each", "points", 1, 8)
def extraction(size):
    experiment = {"kind": "extraction", "system": {"kind": "lorenz"}, "duration": 20}
    return Trial(study(experiment | {"sweep": seeds(size)}))


@case("`chaosep run quick`, first call, two cores", "run", 1, threads=2)
def quick(_):
    return Trial(chaosep("run", "quick", "--", "--cores", 2, is_first=True))


@case("Both papers, first call, two cores", "run", usual=1, large=False, threads=2)
def papers(_):
    return Trial(chaosep("run", "--", "--cores", 2, is_first=True))
