"""The grid that a spectral field's equation sees."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.systems.spectral.transforms import filtered

Operator = tuple[int | None, int]  # an axis, or None for the Laplacian, and an order


class Grid:
    """Wavenumbers, positions and derivatives, in the equation's units. Axes are (x,) or (y, x).

    `k[axis]` has the wavenumbers along an axis, and `k2` is |k|². `x`, and `y` in a plane, run from
    0 to the length. The solver picks the grid, so arrays must be made from these.
    """

    def __init__(self, system: Any, size: int, is_mirrored: bool, is_complex: bool) -> None:
        self.dimensions, self.shape = system.dimensions, (size,) * system.dimensions
        self.axes = np.arange(3 - self.dimensions, 3)  # in an array (row, y, x)
        period = system.length * (1 + is_mirrored)
        self._period, self._is_mirrored = period, is_mirrored
        waves = 2 * np.pi * np.fft.fftfreq(size, period / size)
        along_x = waves if is_complex else np.abs(waves[: size // 2 + 1])
        self._all_waves = np.meshgrid(*[waves] * self.dimensions, indexing="ij")
        self.k = tuple(np.meshgrid(*[waves] * (self.dimensions - 1), along_x, indexing="ij"))
        self.k2: Array = np.sum(np.square(self.k), axis=0)
        # The stepper knows the derivatives of the state itself, at a third of the work.
        self.known: Callable[[Any, Operator], Array | None] = lambda u, operator: None
        self._symbol = functools.cache(self._make_symbol)

    @functools.cached_property
    def places(self) -> tuple[Array, ...]:
        """The positions along each axis."""
        along = np.arange(self.shape[0]) * self._period / self.shape[0]
        along = np.minimum(along, self._period - along) if self._is_mirrored else along
        return tuple(np.meshgrid(*[along] * self.dimensions, indexing="ij"))

    @property
    def x(self) -> Array:
        return self.places[-1]

    @property
    def y(self) -> Array:
        if self.dimensions == 1:
            raise InputError("there is no grid.y in one dimension")
        return self.places[0]

    def derivative(self, u: Any, axis: int = 0, order: int = 1) -> Array:
        """The derivative of any array on the grid, along an axis."""
        found = self.known(u, (axis, order))
        return self._apply(u, (axis, order)) if found is None else found

    def laplacian(self, u: Any) -> Array:
        """∇² of any array on the grid."""
        found = self.known(u, (None, 1))
        return self._apply(u, (None, 1)) if found is None else found

    def symbol(self, operator: Operator, k: Any) -> Array:
        """What an operator multiplies the waves `k` by."""
        axis, order = operator
        if axis is None:
            return -np.sum(np.square(k), axis=0) + 0j
        if not -self.dimensions <= axis < self.dimensions:
            raise InputError(f"there is no axis {axis} in {self.dimensions} dimensions")
        return (1j * k[axis]) ** order

    def _make_symbol(self, operator: Operator, is_complex: bool) -> Array:
        size = self.shape[0]
        k = [each if is_complex else each[..., : size // 2 + 1] for each in self._all_waves]
        shortest = np.abs(self._all_waves[0]).max()  # has no direction, so no odd derivative
        return np.atleast_2d(self.symbol(operator, k) * np.all(np.abs(k) < shortest, axis=0))

    def _apply(self, u: Any, operator: Operator) -> Array:
        is_complex = np.iscomplexobj(u)
        values = np.array(u, complex if is_complex else float, order="C")
        if values.shape[-self.dimensions :] != self.shape:
            raise InputError(
                f"a derivative needs an array on the grid, not of shape {values.shape}"
            )
        symbol = self._symbol(operator, is_complex)
        rows = values.reshape(-1, len(symbol), self.shape[0])
        return filtered(rows, symbol, self.axes).reshape(values.shape)
