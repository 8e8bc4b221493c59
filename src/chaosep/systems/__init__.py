"""Dynamical systems, noise sources, mixing and the observation window."""
