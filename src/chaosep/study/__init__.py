"""Studies: from a YAML file to jobs, and from the jobs' results to a summary."""
