"""Write an experiment's page."""

from pathlib import Path

from chaosep.io.atomic import write_text
from chaosep.jobs.running import delivering
from chaosep.report.experiment import Experiment
from chaosep.report.writing import report

with delivering(snakemake) as order:
    details, folder = order.job.details, Path(snakemake.input.summary[0]).parent
    remarks = order.results.receipt(order.job.inputs["summary"][0]).remarks
    page = report(Experiment(folder), details["figures"], order.job.context, remarks)
    write_text(order.draft(snakemake.output[0]), page)
