"""The inner state of a spectral field: the coefficients of its Fourier series.

They form an array (variable, y, x) whose axes run over the waves −reach … reach. A real field has
only 0 … reach along x, and a field in one dimension has a single row. With no-flux ends, the series
is that of the field followed by its mirror image. After them come a few notes of the stepper's,
of which the last is the reach beyond which all are zero, if it is known.
"""

from typing import Any

import numpy as np

from chaosep.arrays import Array

NOTES = 6
SPARE = 1.5  # the waves that are held, relative to those that the grid of points can show


class Modes:
    def __init__(self, system: Any, refine: int) -> None:
        self.is_complex, self.dimensions = system.is_complex, system.dimensions
        self.is_mirrored = not system.is_periodic
        self.laps = 1 + self.is_mirrored  # the series' period, in lengths of the domain
        self.shown = refine * self.laps * system.points // 2  # the shortest wave that points show
        self.reach = int(SPARE * self.shown)
        self.waves = self.waves_up_to(self.reach)
        self.shape = len(system.variables), *map(len, self.waves)

    def waves_up_to(self, reach: int) -> tuple[Array, Array]:
        """The numbers of the waves along y and along x."""
        both_ways = np.arange(-reach, reach + 1)
        along_y = both_ways if self.dimensions == 2 else np.zeros(1, int)
        return along_y, both_ways if self.is_complex else both_ways[reach:]

    def coefficients(self, states: Array) -> Array:
        """A view of those in a state, or in rows of states."""
        return states[..., :-NOTES].view(complex).reshape(*states.shape[:-1], *self.shape)

    def encode(self, field: Array) -> Array:
        """From values at the centres of any grid."""
        points = field.shape[-1]
        values = field.reshape(self.shape[0], -1, points)
        for axis in range(-self.dimensions, 0):
            if self.is_mirrored:
                values = np.concatenate([values, np.flip(values, axis)], axis)
            size, waves = values.shape[axis], self.waves[axis]
            # The shortest wave of an even grid stands for both directions.
            shares = np.clip(size / 2 + 0.5 - np.abs(waves), 0, 1)
            spectrum = np.fft.fft(values, axis=axis, norm="forward").take(waves % size, axis)
            values = spectrum * _along(axis, shares * np.exp(-1j * np.pi * waves / size))
        return np.concatenate([values.ravel().view(float), np.zeros(NOTES)])

    def decode(self, states: Array, points: int) -> Array:
        """The values at the centres of a grid, in rows; complex ones as real and imaginary part."""
        reach = int(states[:, -1].max()) or self.reach
        values: Array = self.coefficients(states)[self.within(reach)]
        size = self.laps * points
        summed: Array
        for axis in range(-self.dimensions, 0):
            waves = self.waves_up_to(reach)[axis]
            terms = np.moveaxis(values, axis, -1) * np.exp(1j * np.pi * waves / size)
            if axis == -1 and not self.is_complex:
                terms[..., 0] /= 2  # the other waves have partners, which are not held
                folded, half = _folded(terms, 0, size), np.arange(size // 2 + 1)
                summed = np.fft.irfft(
                    folded[..., : len(half)] + folded.take(-half, -1).conj(), size, norm="forward"
                )
            else:
                summed = np.fft.ifft(_folded(terms, -reach, size), norm="forward")
            values = np.moveaxis(summed[..., :points], -1, axis)
        values = values.reshape(len(states), -1)
        return np.stack([values.real, values.imag], axis=1) if self.is_complex else values

    def in_full(self, state: Array) -> Array:
        points = 2 * self.reach // self.laps + 1
        values = self.decode(state[None], points)[0]
        values = values[0] + 1j * values[1] if self.is_complex else values
        return values.reshape(self.shape[0], *[points] * self.dimensions)

    def within(self, reach: int) -> tuple[Any, ...]:
        """The index of the coefficients of the waves up to `reach`."""
        return ..., *(
            slice(max(-waves[0] - reach, 0), -waves[0] + reach + 1) for waves in self.waves
        )

    def symmetry(self, reach: int) -> tuple[Array, Array]:
        """For each of those, the flat index of one that it equals, and its imaginary part's sign.

        Rounding breaks these ties, and the nonlinear part would never see that error grow.
        """
        along_y, along_x = self.waves_up_to(reach)
        y, x = np.meshgrid(along_y, along_x, indexing="ij")
        if self.is_mirrored:
            y, x, signs = np.abs(y), np.abs(x), np.full(y.shape, self.is_complex)
        elif self.is_complex:
            signs = np.ones(y.shape)
        else:
            y, signs = np.where(x, y, np.abs(y)), np.where(x, 1, np.sign(y))
        originals = (y - along_y[0]) * len(along_x) + x - along_x[0]
        return originals.ravel(), signs.astype(float).ravel()

    def noise_shares(self, reach: int) -> Array:
        """The variance of each part of a coefficient, for unit white noise on a period of 1."""
        along_y, along_x = (
            np.where(np.abs(waves) == reach, 0.5, 1) * np.where(waves, 1, self.laps)
            for waves in self.waves_up_to(reach)
        )
        shares = np.outer(along_y if self.dimensions == 2 else 1, along_x).ravel()
        is_single = self.is_complex | (self.symmetry(reach)[1] == 0)
        return np.where(is_single, shares, shares / 2)


def _folded(terms: Array, first: int, size: int) -> Array:
    """The waves from `first` on, as a grid of `size` sees them: short ones look like long ones."""
    folded = np.zeros((*terms.shape[:-1], size), complex)
    for start in range(first // size * size, first + terms.shape[-1], size):
        part = terms[..., max(start - first, 0) : start - first + size]
        folded[..., max(first - start, 0) :][..., : part.shape[-1]] += part
    return folded


def _along(axis: int, values: Array) -> Array:
    return values if axis == -1 else values[:, None]
