"""Everything that is measured on one point: curves, and numbers that sum them up."""
