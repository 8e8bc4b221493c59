"""The points of an experiment as one dataset, and what is read from that."""
