"""Write the page of claims and figures."""

from pathlib import Path

import pandas as pd

from chaosep.io.atomic import write_text
from chaosep.io.netcdf import load
from chaosep.study.jobs import logged
from chaosep.study.papers.report import report

with logged(snakemake):
    files = snakemake.input
    statistics = {"local": load(files.local_cgl[0]), "nonlocal": load(files.nonlocal_cgl[0])}
    figures = [Path(figure) for figure in files.figures]
    page = report(Path(files.template), pd.read_csv(files.claims), figures, statistics)
    write_text(snakemake.output[0], page)
