"""The reproduction of the two papers: their extra datasets, claims and report."""
