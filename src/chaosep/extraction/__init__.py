"""Blind extraction of a chaotic source from mixtures."""
