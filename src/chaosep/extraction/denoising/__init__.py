"""Noise reduction by the shape of the attractor."""
