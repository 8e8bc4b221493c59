# Snakemake reads this by itself. Receipts decide what is fresh, so its own records decide nothing.
nolock: true             # the results folder has a lock, which does not outlive a killed run
ignore-incomplete: true
rerun-triggers: [mtime]  # the one that cannot be turned off; our rules declare their inputs ancient
keep-going: true
show-failed-logs: true
scheduler: greedy
