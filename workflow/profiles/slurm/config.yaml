# ./run --extra slurm snakemake --profile workflow/profiles/slurm     See docs/cluster.md.
executor: slurm
jobs: 100
# The most that one job or group may ask for. Unstated, it would be the submitting node's count.
cores: 2
latency-wait: 60
rerun-incomplete: true
# A simulation that hits its time limit resumes from its checkpoint.
retries: 1

# Uncomment where Slurm keeps no accounts (sacct fails), or Snakemake waits for ever.
# slurm-status-command: squeue

# Account and partition go here. Set no job name anywhere: jobs are looked up by Snakemake's own.
default-resources:
  mem_mb: 1000
  runtime: 10
  # slurm_account: my-project
  # slurm_partition: normal

set-resources:
  measure_timing:
    slurm_extra: "'--exclusive'"
  measure_savings:
    slurm_extra: "'--exclusive'"

# Jobs of a few seconds share a submission.
groups:
  fit_codec: fits
  score_offline: fits
  score_online: scores
group-components:
  fits: 8
  scores: 8

# numba's cache needs no setting: common.smk gives each submitted job a node-local one.
