"""The Gray–Scott reaction with diffusion."""

from typing import Any, Literal

import numpy as np
from pydantic import Field

from chaosep.arrays import Array
from chaosep.parameters import NonNegative, Positive
from chaosep.systems.spectral.field import SpectralField

_SEED_WIDTH, _SEEDS = 0.05, 5  # in the equation's units, and along a unit of its length


class GrayScott(SpectralField):
    """∂u/∂t = Dᵤ∇²u − uv² + F(1 − u), ∂v/∂t = Dᵥ∇²v + uv² − (F + k)v."""

    kind: Literal["gray_scott"] = Field(default="gray_scott", repr=False)
    length: Positive = Field(
        default=1.0, title="$L$", description="Length of each side, in the equation's units."
    )
    feed: NonNegative = Field(default=0.025, title="$F$", description="The feed rate F.")
    kill: NonNegative = Field(default=0.055, title="$k$", description="The kill rate k.")
    diffusion_u: Positive = Field(default=2e-5, title="$D_u$", description="Diffusion of u.")
    diffusion_v: Positive = Field(default=1e-5, title="$D_v$", description="Diffusion of v.")

    variables = ("u", "v")
    default_interval, default_transient = 10.0, 2000.0

    def linear(self, grid: Any) -> Any:
        return (
            -self.diffusion_u * grid.k2 - self.feed,
            -self.diffusion_v * grid.k2 - self.feed - self.kill,
        )

    def nonlinear(self, u: Any, grid: Any) -> Any:
        u, v = u
        reaction = u * v * v
        return self.feed - reaction, reaction

    def random_state(self, generator: np.random.Generator) -> Array:
        """The state without v is stable, so a few drops of v are put in."""
        places = np.stack(np.meshgrid(*[self.x] * self.dimensions), axis=-1)
        drops = np.zeros(self.shape)
        for centre in generator.random((round(_SEEDS * self.length) + 1, self.dimensions)):
            distances = np.sin(np.pi * (places - centre)) * self.length / np.pi
            drops += np.exp(-np.sum(distances**2, axis=-1) / _SEED_WIDTH**2)
        return np.array([1 - 0.5 * np.tanh(2 * drops), 0.25 * np.tanh(2 * drops)])
