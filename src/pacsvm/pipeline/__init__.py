"""What the Snakefile, its scripts and the command share."""
