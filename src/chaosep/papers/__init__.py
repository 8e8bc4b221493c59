"""All that belongs to the two papers alone: their claims, figures, scenarios and report."""
