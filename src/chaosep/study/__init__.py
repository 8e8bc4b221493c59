"""Studies: their schema, their sweeps, and the jobs that compute them."""
