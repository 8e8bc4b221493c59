"""The functions of `cs.stats`."""

import numpy as np
import powerlaw
import xarray as xr
from pyunicorn.timeseries import Surrogates
from scipy import signal, stats

import chaosep as cs
from benchmarks import inputs
from benchmarks.cases import Trial, case, close

SURROGATES = 39


def bursts(size):
    return inputs.generator().standard_t(3, (size, 128))


@case("`event_intervals` and `laminar_lengths`, 128 signals", "samples", 1000, 20_000)
def waiting_times(size):
    data = bursts(size)
    return Trial(lambda: (cs.stats.event_intervals(data), cs.stats.laminar_lengths(data)))


@case("`defects`, 1,024 points", "samples", 100, 2000)
def defects(size):
    field = cs.simulate(cs.LocalCGL(), duration=size, seed=inputs.SEED)
    return Trial(lambda: cs.stats.defects(field))


@case("`correlation`, 128 signals", "samples", 1000, 20_000)
def correlation(size):
    data = bursts(size)
    return Trial(lambda: cs.stats.correlation(data))


@case("`autocorrelation`", "samples", 2000, 100_000)
def autocorrelation(size):
    x = inputs.series(size)

    def peer():
        covariance = signal.correlate(x - x.mean(), x - x.mean(), method="fft")[size - 1 :]
        return covariance / covariance[0]

    return Trial(lambda: cs.stats.autocorrelation(x), {"SciPy": peer})


@case("`spectrum`, 128 points", "samples", 1000, 20_000)
def spectrum(size):
    data = bursts(size)
    peer = {"SciPy": lambda: signal.periodogram(data, window="hann")[1].mean(axis=0)[1:]}
    return Trial(lambda: cs.stats.spectrum(data), peer)


@case("`density`", "values", 10_000, 1_000_000)
def density(size):
    values = inputs.generator().pareto(1.5, size) + 1

    def peer():
        return np.histogram(values, np.geomspace(values.min(), values.max(), 41), density=True)[0]

    return Trial(lambda: cs.stats.density(values, scale="log"), {"NumPy": peer})


def against_powerlaw(values, low, tolerance, **options):
    def agree(ours, theirs):
        assert abs(ours.exponent - theirs) < tolerance, (float(ours.exponent), theirs)

    return Trial(
        lambda: cs.stats.fit_power_law(values, low=low),
        {"powerlaw": lambda: powerlaw.Fit(values, xmin=low, verbose=0, **options).power_law.alpha},
        agree,
    )


@case("`fit_power_law`", "values", 1000, 250_000)
def continuous(size):
    return against_powerlaw(inputs.generator().pareto(1.5, size) + 1, 1, 1e-3)


@case("`fit_power_law`, whole numbers", "values", 1000, 250_000)
def discrete(size):
    values = inputs.generator().zipf(2.5, size)
    return against_powerlaw(values, 1, 1e-3, discrete=True, estimate_discrete=False)


@case("`fit_power_law`, finding the lower end", "values", 500, 2000)
def lower_end(size):
    draw = inputs.generator()
    values = np.r_[draw.random(size // 2), draw.pareto(1.5, size // 2) + 1]
    return against_powerlaw(values, None, 10 / np.sqrt(size))  # its candidates are not ours


@case("`fit_slope`", "points", 64, 10_000)
def slope(size):
    x = np.arange(1.0, size + 1)
    y = x**-1.6 * inputs.generator().lognormal(size=size)
    curve = xr.DataArray(y, {"wavenumber": x})
    peer = {"SciPy": lambda: stats.linregress(np.log(x), np.log(y)).slope}
    return Trial(
        lambda: cs.stats.fit_slope(curve), peer, lambda ours, theirs: close(ours.slope, theirs)
    )


def spectral_error(x, surrogates):
    own, theirs = np.abs(np.fft.rfft(x)), np.abs(np.fft.rfft(surrogates))
    return np.linalg.norm(theirs - own) / np.linalg.norm(own) / np.sqrt(len(surrogates))


def against_pyunicorn(x, kind, peer):
    """Surrogates agree if ours keep the values and the spectrum as well as the peer's do."""

    def ours():
        return cs.stats.surrogates(x, kind=kind, count=SURROGATES, match_ends=False).values.T

    def agree(ours, theirs):
        if kind != "phase":
            close(np.sort(ours), np.sort(theirs))
        assert spectral_error(x, ours) < 1.1 * spectral_error(x, theirs) + 1e-9

    def maker():
        return Surrogates(np.tile(x, (SURROGATES, 1)), silence_level=2)

    return Trial(ours, {"pyunicorn": lambda: peer(maker())}, agree)


@case("`surrogates`, 39 shuffled", "samples", 500, 5000)
def shuffled(size):
    return against_pyunicorn(inputs.series(size), "shuffle", Surrogates.white_noise_surrogates)


@case("`surrogates`, 39 with random phases", "samples", 500, 5000)
def random_phases(size):
    return against_pyunicorn(inputs.series(size), "phase", Surrogates.correlated_noise_surrogates)


@case("`surrogates`, 39 by IAAFT", "samples", 500, 5000)
def iaaft(size):
    x = inputs.series(size) + 1  # the peer divides by the mean's mode
    reached = spectral_error(x, cs.stats.surrogates(x, count=8, match_ends=False).values.T)
    trial = Surrogates(np.tile(x, (8, 1)), silence_level=2)
    iterations = next(
        count
        for count in np.geomspace(5, 500, 14).astype(int)
        if spectral_error(x, trial.refined_AAFT_surrogates(count)) < 1.1 * reached
    )
    return against_pyunicorn(x, "iaaft", lambda maker: maker.refined_AAFT_surrogates(iterations))
