"""Linear mixtures of a source with noises."""

import numpy as np
import xarray as xr

from chaosep.errors import InputError
from chaosep.intake.series import complete, time_first
from chaosep.labelled import Data, coords_along, described
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.scaling import safe_scale
from chaosep.stats.randomised import random_phases
from chaosep.systems.noise import coloured_noise, standardised
from chaosep.systems.options import MixOptions
from chaosep.systems.sensors import dirt, heard

_STREAM = 1  # keeps these random numbers apart from a simulation's with the same seed


@takes(MixOptions)
def mix(source: Data, options: MixOptions) -> xr.Dataset:
    """Mix a series, scaled to zero mean and unit variance, with noises.

    Of a simulated state, the first variable is the source. Returns `mixtures(time, channel)`,
    `originals(time, source)` with the chaotic one first, and the matrix `mixing(channel, source)`;
    if asked for, also the `delays` and `poles` of its entries, and the `dirt` that was added.
    """
    series = time_first(source)
    series = series.isel(variable=0, drop=True) if "variable" in series.dims else series
    if series.size != len(series):
        raise InputError(f"mix takes one series, not an array of shape {series.shape}")
    series = complete(series)
    values = series.values.astype(float).ravel()
    values *= safe_scale(values)
    if values.std() <= 1e-12 * np.abs(values).max():
        raise InputError("the source is constant, so it has no power to compare the noise with")
    signal = standardised(values)

    generator = np.random.default_rng([options.seed, _STREAM])
    count = options.noises or options.channels - 1
    if options.noise == "coloured":
        noises = coloured_noise(signal, options.order, count, generator)
    elif options.noise == "surrogate":
        noises = np.transpose([random_phases(signal, generator) for _ in range(count)])
    else:
        draw = generator.standard_normal if options.noise == "gaussian" else generator.random
        noises = draw((len(signal), count))
    originals = np.column_stack([signal, standardised(noises) * 10 ** (-options.ratio_db / 20)])

    if options.degrees is None:
        mixing = generator.standard_normal((options.channels, count + 1))
    else:
        sin, cos = np.sin(np.radians(options.degrees)), np.cos(np.radians(options.degrees))
        mixing = np.array([[sin, -cos], [cos, sin]])
    mixtures, more = originals @ mixing.T, {}
    # A stream of their own leaves the rest of the mixture the same along a sweep of these.
    paths, spoiling = np.random.default_rng([options.seed, _STREAM, 1]).spawn(2)
    if options.delay or options.smoothing:
        delays = paths.integers(options.delay + 1, size=mixing.shape)
        poles = options.smoothing * paths.random(mixing.shape)
        mixtures = heard(originals, mixing, delays, poles)
        more["delays"] = described(("channel", "source"), delays, "delays, in samples")
        more["poles"] = described(("channel", "source"), poles, "poles of the low-pass filters")
    amplitude = options.sensor_noise * mixtures.std(axis=0)
    mixtures += amplitude * generator.standard_normal(mixtures.shape)

    time = series.dims[0]
    if options.drift or options.spikes or options.bursts:
        added = mixtures.std(axis=0) * dirt(mixtures.shape, options, spoiling)
        mixtures += added
        more["dirt"] = described((time, "channel"), added, "drift, spikes and bursts")
    return xr.Dataset(
        {
            "mixtures": described((time, "channel"), mixtures, "observed mixtures"),
            "originals": described((time, "source"), originals, "the source, then the noises"),
            "mixing": described(("channel", "source"), mixing, "mixing matrix"),
            **more,
        },
        coords_along(series, [time]),
        provenance("mix", options.model_dump(), options.seed),
    )
