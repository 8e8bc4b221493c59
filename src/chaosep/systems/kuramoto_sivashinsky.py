"""The Kuramoto–Sivashinsky equation."""

import math
from typing import Literal

import numpy as np
from pydantic import Field

from chaosep.parameters import Positive
from chaosep.systems.base import Array, GridField, Scheme
from chaosep.systems.resampling import resample
from chaosep.systems.stencils import RADIUS, central_weights

_SPACING = 0.5  # in the equation's own units, where the fastest-growing wave is 8.9 long
_FIRST, _SECOND, _FOURTH = (central_weights(order) for order in (1, 2, 4))


class KuramotoSivashinsky(GridField):
    """∂u/∂t = −u·∂u/∂ξ − ∂²u/∂ξ² − ∂⁴u/∂ξ⁴ on a ring, with ξ = length·x. Its `amplitude` is u."""

    kind: Literal["kuramoto_sivashinsky"] = Field(default="kuramoto_sivashinsky", repr=False)
    length: Positive = Field(default=400.0, le=1e5, description="Length of the ring, in ξ.")

    def scheme(self, refine: int) -> Scheme:
        cells = refine * 16 * math.ceil(self.length / _SPACING / 16)
        spacing = self.length / cells
        even = -np.array(_SECOND) / spacing**2 - np.array(_FOURTH) / spacing**4
        stiffness = 4 * abs(even[::2].sum())
        return Scheme(
            _derivative,
            np.r_[even, -np.array(_FIRST) / spacing / 2],
            step=min(2.7 / stiffness, 0.05 / refine),
            tolerance=1e-2,
            encode=lambda field: np.pad(resample(field, cells, periodic=True), RADIUS, "wrap"),
            decode=lambda states: resample(states[:, RADIUS:-RADIUS], self.points, periodic=True),
        )


def _derivative(state: Array, constants: Array, out: Array) -> None:
    """The constants are the weights of the linear terms, then those of the flux u²."""
    cells = state.size - 2 * RADIUS
    for cell in range(cells):
        i = cell + RADIUS
        twice, change = 2 * state[i], 0.0
        for k in range(RADIUS):
            left, right = state[np.uint64(i - k - 1)], state[np.uint64(i + k + 1)]
            both = left + right
            change += constants[k] * (both - twice) + constants[RADIUS + k] * both * (right - left)
        out[i] = change
    for k in range(RADIUS):  # ghost cells follow the cells that they repeat
        out[k], out[RADIUS + cells + k] = out[cells + k], out[RADIUS + k]
