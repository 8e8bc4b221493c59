"""Independent component analysis by extended infomax."""

from typing import Any

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition.description import describe
from chaosep.decomposition.options import FieldOptions, IcaOptions
from chaosep.decomposition.ordering import order_and_signs
from chaosep.decomposition.principal import leading
from chaosep.decomposition.samples import Samples
from chaosep.decomposition.solving import random_rotation, solve
from chaosep.decomposition.whitening import Whitening, whitening
from chaosep.intake.series import refuse_if_turned
from chaosep.labelled import Data, described
from chaosep.parameters import takes
from chaosep.provenance import provenance

_SAMPLES_PER_COMPONENT = 10


@takes(IcaOptions)
def ica(data: Data, options: IcaOptions) -> xr.Dataset:
    """Decompose real or complex data into sources that are as independent as possible.

    Returns `sources`, `basis`, `unmixing` and `mean`, at the scale where the learning rule is
    stationary. Localised vectors are sorted by position, others by variance; the coordinates
    `solver_index` and `solver_sign` keep what the solver found. The attribute `summary` says what
    was kept, and lists the components' `variance_share`, `kurtosis` and `main_channel`.
    Raises `ConvergenceError` unless `steps` is given.
    """
    refuse_if_turned(data, 0 if options.components else 2 * _SAMPLES_PER_COMPONENT - 1)
    samples = Samples(data, options)
    white, reason = _subspace(samples, options.components)
    point, steps = solve(samples.centred @ white.unmixing.T, _start(white, options), options)
    unmixing = point.unmixing @ white.unmixing
    basis = np.linalg.solve(point.unmixing.T, white.basis)
    variances = np.sum(np.abs(point.unmixing) ** 2, axis=1)

    order, signs = order_and_signs(samples.on_grid(basis), variances, samples.weights)
    attrs = provenance("ica", options.model_dump() | {"components": len(basis)}, options.seed)
    attrs |= {"steps": steps, "residual": point.residual}
    turn = signs[:, None]
    unmixing, basis = (turn * unmixing)[order], (turn.conj() * basis)[order]
    sources = samples.centred @ unmixing.T
    shares, remarks = describe(samples, sources, basis, variances[order])
    attrs["summary"] = "\n".join(
        [*_account(samples, reason, len(basis), steps, point.residual), *remarks]
    )
    coords = {
        "solver_index": described("component", order, "place in the solver's order"),
        "solver_sign": described("component", signs[order], "sign that the solver found"),
    }
    return samples.decomposition(unmixing, basis, attrs, shares, coords, sources)


def usual_components(data: Data, **options: Any) -> int:
    """The number of components that `ica` keeps if it is not told."""
    return len(_subspace(Samples(data, FieldOptions(**options)), None)[0].basis)


def _account(samples: Samples, reason: str, kept: int, steps: int, residual: float) -> list[str]:
    count, cells = samples.centred.shape
    weighted = "" if samples.weights is None else " weighted by area"
    skipped = 0 if samples.kept is None else np.count_nonzero(~samples.kept)
    lines = [
        f"Kept {kept} components ({reason}), from {count:,} samples of {cells:,} cells{weighted}.",
        f"The solver took {steps} steps to a residual of {residual:.1e}.",
        f"Left out {skipped:,} samples that have a missing value." if skipped else "",
        samples.area_remark,
    ]
    return list(filter(None, lines))


def _subspace(samples: Samples, components: int | None) -> tuple[Whitening, str]:
    """The white components to unmix, and the reason for their number."""
    wanted = components or max(len(samples.centred) // _SAMPLES_PER_COMPONENT, 1)
    reason = "as asked" if components else "one for every ten samples"
    if wanted < samples.largest_rank and (white := leading(samples, wanted)):
        return white, reason
    white = whitening(samples)
    if components is None and len(white.basis) <= wanted:
        wanted, reason = len(white.basis), "the numerical rank"
    is_whole = white.is_square and wanted == len(white.basis)
    return white if is_whole else white.principal(wanted, samples.weights), reason


def _start(white: Whitening, options: IcaOptions) -> Array:
    """The first unmixing matrix, for the white data."""
    size = len(white.basis)
    if options.initial == "random":
        return random_rotation(size, white.basis.dtype, np.random.default_rng(options.seed))
    if options.solver == "natural_gradient" and white.is_square:
        return white.basis.T  # the rule is equivariant, so this is W = I on the centred data
    return np.eye(size)
