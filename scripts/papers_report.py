"""Write the page of claims and figures."""

from pathlib import Path

import pandas as pd

from chaosep.io.atomic import write_text
from chaosep.io.netcdf import load
from chaosep.jobs.running import delivering
from chaosep.papers.report import report

with delivering(snakemake) as order:
    files = snakemake.input
    statistics = {"local": load(files.local_cgl[0]), "nonlocal": load(files.nonlocal_cgl[0])}
    figures = [Path(figure) for figure in files.figures]
    firmness = pd.read_csv(files.sensitivity[0], keep_default_na=False)
    page = report(pd.read_csv(files.claims[0]), firmness, figures, statistics)
    write_text(order.draft(snakemake.output[0]), page)
