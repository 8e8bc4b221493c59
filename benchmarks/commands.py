"""Whole processes. A peer is the short script that a user would write."""

import json

import numpy as np
import xarray as xr

from benchmarks import inputs
from benchmarks.cases import Trial, case, close
from benchmarks.decomposition import PICARD, same_sources
from benchmarks.files import table, written
from benchmarks.measuring import Command

RQA_SCRIPTS = {
    "AccRQA": """
import accrqa as a
arguments = x, 2, 3, 2, 0.4, a.accrqaDistance("euclidean")
options = dict(comp_platform=a.accrqaCompPlatform("cpu"), tidy_data=False)
a.DET(*arguments, **options)
print(a.LAM(*arguments, **options).ravel()[0])""",
    "pyunicorn": """
from pyunicorn.timeseries import RecurrencePlot
plot = RecurrencePlot(x, dim=3, tau=2, threshold=0.4, metric="euclidean", silence_level=2)
plot.determinism()
print(plot.laminarity())""",
}
ICA_SCRIPT = f"""
import picard, xarray as xr
sources = picard.picard(x[:, 1:].T, random_state=0, **{PICARD})[2]
xr.Dataset(dict(sources=(("time", "component"), sources.T))).to_netcdf("out.nc")"""


def chaosep(*arguments, **options):
    return Command(["-m", "chaosep", *arguments], **options)


def script(text, path, **options):
    loading = f"import numpy as np; x = np.loadtxt({str(path)!r}, delimiter=',', skiprows=1)"
    return Command(["-c", loading + text], **options)


def columns(values):
    return written("columns.csv", lambda path: np.savetxt(path, values, "%.8g", ",", header="x"))


def output(_, folder):
    return xr.load_dataset(folder / "out.nc")


def rqa(size, is_first=False):
    path = columns(inputs.series(size))
    options = ["--embedding", 3, "--delay", 2, "--threshold", 0.4, "--convention", "accrqa"]
    ours = chaosep("rqa", path, *options, "--json", is_first=is_first)
    peers = {name: script(text, path) for name, text in RQA_SCRIPTS.items()}
    peers = peers if size <= 10_000 else {"AccRQA": peers["AccRQA"]}
    return Trial(ours, peers, lambda ours, theirs: close(json.loads(ours)["LAM"], float(theirs)))


def ica(size, is_first=False):
    path = written("channels.csv", table(size).to_csv)
    return Trial(
        chaosep("ica", path, "-o", "out.nc", read=output, is_first=is_first),
        {"Picard": script(ICA_SCRIPT, path, read=output)},
        lambda ours, theirs: same_sources(ours, theirs.sources.values),
    )


def extract(size, is_first=False):
    return Trial(chaosep("extract", columns(inputs.sensors(size, 8)), is_first=is_first))


def simulate(size, is_first=False):
    options = ["--duration", size, "-o", "out.nc"]
    return Trial(chaosep("simulate", "local_cgl", *options, is_first=is_first))


case("`chaosep rqa`", "samples", 1000, 10_000)(rqa)
case("`chaosep ica`, CSV of 8 channels", "samples", 1000, 50_000)(ica)
case("`chaosep extract`, 8 channels", "samples", 1000, 5000)(extract)
case("`chaosep simulate local_cgl`", "time units", 100, 5000)(simulate)


@case("`chaosep rqa --plot`, everything estimated", "samples", 1000, 10_000)
def with_plot(size):
    return Trial(chaosep("rqa", columns(inputs.series(size)), "--plot", "plot.png"))


@case("`chaosep --help`", "call", 1)
def help_page(_):
    return Trial(chaosep("--help"))


for command in rqa, ica, extract, simulate:
    register = case(f"`chaosep {command.__name__}`, first call", "samples", 1000)
    register(lambda size, command=command: command(size, is_first=True))
