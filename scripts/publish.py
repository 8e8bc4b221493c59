"""Give a result of an experiment without a sweep its plain name."""

import os
import shutil
from pathlib import Path

from chaosep.io.atomic import atomic
from chaosep.study.store import read_header

stored, target = Path(snakemake.input.stored), Path(snakemake.output[0])
if len(read_header(stored)["keys"]) > 1:
    from chaosep.io.bundles import Bundle  # slow to import, and only small results need it
    from chaosep.io.netcdf import save

    save(Bundle(stored)[snakemake.params.key], target)
elif snakemake.wildcards.result == "field":  # too large to keep twice
    target.symlink_to(os.path.relpath(stored.resolve(), target.parent.resolve()))
else:
    with atomic(target) as scratch:
        shutil.copyfile(stored, scratch)
