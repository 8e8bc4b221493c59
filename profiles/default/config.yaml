# Snakemake reads this by itself. With it, the same command finishes a run that was killed.
nolock: true            # a lock would outlive a killed run, and every output is written atomically
rerun-incomplete: true
rerun-triggers: [mtime, input]  # stored results are named by their parameters and code already
keep-going: true
show-failed-logs: true
