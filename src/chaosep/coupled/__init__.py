"""Whether two series are coupled, at which lag, and in which direction."""
