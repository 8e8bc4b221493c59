"""Products of a real or complex matrix with itself, without a copy of it."""

import numpy as np

from chaosep.arrays import Array


def gram(matrix: Array) -> Array:
    """A real matrix is used as it is, so that BLAS computes only half of the product."""
    return (matrix.conj() if np.iscomplexobj(matrix) else matrix).T @ matrix


def powers(matrix: Array) -> Array:
    """The sum of |value|² down each column."""
    parts = (matrix.real, matrix.imag) if np.iscomplexobj(matrix) else (matrix,)
    return np.sum([np.einsum("tc,tc->c", part, part) for part in parts], axis=0)
