"""Everything that is measured on one decomposition: curves, and numbers that sum them up."""
