"""Give a result of an experiment without a sweep its plain name."""

import shutil

from chaosep.jobs.running import delivering

with delivering(snakemake) as order:
    (file,), details = order.job.inputs["stored"], order.job.details
    stored, draft = order.results.root / file, order.draft(snakemake.output[0])
    if order.results.receipt(file).remarks["results"] > 1:
        from chaosep.io.bundles import Bundle  # slow to import, and only small results need it
        from chaosep.io.netcdf import save

        save(Bundle(stored)[details["key"]], draft)
    elif snakemake.wildcards.result == "field":  # too large to keep twice
        draft.symlink_to(f"{details['way_back']}/{file}")
    else:
        shutil.copyfile(stored, draft)
