"""Time chaosep beside its peers, and keep the figures in results/benchmarks.csv."""

import argparse
import importlib
import re
import warnings

import pandas as pd

from benchmarks.cases import CASES
from benchmarks.report import RESULTS, SCALES, SUITES, cell

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("only", nargs="?", default="", help="a pattern for 'suite: feature'")
parser.add_argument("--scales", nargs="+", choices=SCALES, default=SCALES)
arguments = parser.parse_args()

warnings.filterwarnings("ignore", module="powerlaw|picard")
for suite in SUITES:
    importlib.import_module(f"benchmarks.{suite}")
chosen = [case for case in CASES if re.search(arguments.only, f"{case.suite}: {case.feature}")]
if not chosen:
    parser.error(f"no benchmark matches; the suites are {', '.join(SUITES)}")

order = {case.feature: k for k, case in enumerate(CASES)}
table = pd.read_csv(RESULTS) if RESULTS.exists() else None
for case in chosen:
    for row in case.rows(arguments.scales):
        size, memory = f"{row['size']:,} {case.unit}", f"{row['megabytes']:,.0f} MB"
        print(f"{case.feature:<46}{size:>32}{cell(row):>20}{memory:>10}", row.get("peer", ""))
        table = pd.concat([table, pd.DataFrame([row])])
        table = table[table["feature"].isin(order)].drop_duplicates(
            ["feature", "scale"], keep="last"
        )
        table = table.sort_values("size").sort_values(
            "feature", key=lambda names: names.map(order), kind="stable"
        )
        table.to_csv(RESULTS, index=False)
