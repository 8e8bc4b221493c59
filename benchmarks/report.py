"""Put the last results into docs/performance.md and its plot: `python -m benchmarks.report`."""

import math
import re
from pathlib import Path

import numpy as np
import pandas as pd

from chaosep.plots.style import COLOURS, PAGE, REFERENCE, panels, styled

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "results" / "benchmarks.csv"
SCALES = ("small", "usual", "large")
SUITES = {
    "simulators": "Simulators",
    "equations": "Spectral fields, planes and Lyapunov spectra",
    "decomposition": "Decomposition",
    "recurrence": "Recurrence analysis",
    "diagnosis": "Diagnosis and coupling",
    "extraction": "Extraction",
    "statistics": "Statistics",
    "files": "Files",
    "figures": "Figures",
    "commands": "Command line",
    "workflow": "Workflow",
}


def rounded(value):
    return f"{float(f'{value:.2g}'):g}"


def cell(row):
    seconds, ratio = row["seconds"], row["ratio"]
    time = f"{rounded(seconds)} s" if seconds >= 1 else f"{rounded(1e3 * seconds)} ms"
    if math.isinf(ratio):
        return time
    return f"{time}, {rounded(ratio)}×" if ratio >= 0.995 else f"{time}, **{rounded(ratio)}×**"


def line(rows):
    by_scale = {row["scale"]: row for row in rows.to_dict("records")}
    last = rows.iloc[-1]
    sizes = ", ".join(f"{size:,}" for size in rows.query("scale != 'large'")["size"])
    times = [cell(by_scale[scale]) if scale in by_scale else "" for scale in SCALES]
    peaks = last[["megabytes", "peer_megabytes"]].dropna()
    memory = " / ".join(f"{peak:,.0f}" for peak in peaks)
    peers = ", ".join(rows["peer"].dropna().unique())
    cells = [last["feature"], f"{sizes} {last['unit']}", peers, *times, memory]
    return f"| {' | '.join(cells)} |"


def markdown(table):
    head = "| Feature | Small, usual size | Peer | Small | Usual | 10× usual | Peak MB |\n"
    head += "|---|---|---|--:|--:|--:|--:|\n"
    return "\n\n".join(
        f"### {SUITES[suite]}\n\n{head}"
        + "\n".join(line(rows) for _, rows in part.groupby("feature", sort=False))
        for suite, part in table.groupby("suite", sort=False)
    )


@styled
def plot(table):
    table = table[np.isfinite(table["ratio"])]
    features = list(table["feature"].unique())
    figure, (ax,) = panels(1, 1, PAGE, 0.125 * len(features) + 0.7)
    for scale, marker, colour in zip(SCALES, "oDs", COLOURS, strict=False):
        rows = table[table["scale"] == scale]
        label = {"large": "10 × usual"}.get(scale, scale)
        ax.plot(rows["ratio"], rows["feature"].map(features.index), marker, c=colour, label=label)
    ax.axvline(1, **REFERENCE)
    ax.set_yticks(range(len(features)), [name.replace("`", "") for name in features], size=7)
    ax.set(xscale="log", xlabel="the fastest peer's time over ours", ylim=(len(features), -1))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.grid(color="0.92", linewidth=0.5)
    ax.legend(loc="lower right", title="size")
    return figure


if __name__ == "__main__":
    results, page = pd.read_csv(RESULTS), ROOT / "docs" / "performance.md"
    tables = re.compile(r"(?<=<!-- tables -->\n).*(?=\n<!-- end -->)", re.S)
    page.write_text(tables.sub(lambda _: markdown(results), page.read_text("utf-8")), "utf-8")
    styled(plot(results).savefig)(page.with_suffix(".png"), dpi=130)
