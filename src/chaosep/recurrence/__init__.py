"""Recurrence matrices and their quantification."""
