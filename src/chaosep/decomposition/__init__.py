"""Whitening, PCA, ICA and the shape of basis vectors."""
