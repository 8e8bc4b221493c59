"""Check the whole study by the rule of freshness, and fail if a point has."""

from pathlib import Path

from chaosep.errors import ChaosepError
from chaosep.jobs.running import logged

with logged(snakemake) as order:
    results, details = order.results, order.job.details
    changed = [file for file in details["files"] if not results.is_intact(file)]
    results.checksums.remember()
    if changed:
        raise ChaosepError(f"{results.root / changed[0]} changed during the run; start it again")
    summaries = (results.receipt(f"{name}/summary.nc") for name in details["experiments"])
    if failed := sum(receipt.remarks["failed"] for receipt in summaries):
        raise ChaosepError(f"Failed points: {failed}")
    Path(snakemake.output[0]).touch()
