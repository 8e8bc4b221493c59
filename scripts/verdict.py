"""End the run with an error if any point has failed."""

import sys
from pathlib import Path

from chaosep.study.outline import failures_in

failures = [line for points in snakemake.input.points for line in failures_in(Path(points))]
Path(snakemake.log[0]).write_text("".join(f"{line}\n" for line in failures), encoding="utf-8")
if failures:
    sys.exit(1)
Path(snakemake.output[0]).touch()
