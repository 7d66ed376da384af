# Snakemake reads this profile by itself. A job's key holds its settings, code and libraries, so
# Snakemake's other triggers could only repeat finished work, as after any edit of the conda file.
rerun-triggers: [mtime]
