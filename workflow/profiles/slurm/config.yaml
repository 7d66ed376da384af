# snakemake --profile workflow/profiles/slurm
# docs/clusters.md says what a site adds, and how to use another executor.
executor: slurm
jobs: 50 # Slurm jobs in the queue at once
cores: 4 # the most that one Slurm job asks for
retries: 2 # each retry asks for more memory and time
rerun-incomplete: true
latency-wait: 60

# How many independent steps of a group share one Slurm job.
group-components:
  models: 50
  sampling: 10
  tables: 100
  trials: 4
  splits: 4
  files: 4
