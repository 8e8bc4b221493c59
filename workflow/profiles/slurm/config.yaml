# Memory, time and threads come from the rules. Add your site's settings under default-resources.
executor: slurm
jobs: 200
retries: 2
latency-wait: 60
local-cores: 1
slurm-status-command: squeue  # works without an accounting database too
# default-resources:
#   slurm_account: my_project
#   slurm_partition: short
