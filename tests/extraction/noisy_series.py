"""Noise to add to a known series, and yardsticks for what is left of it."""

import numpy as np

TAPS = 81


def with_noise(clean, kind, level, seed=0):
    """`level` dB below the series: "white", or with its "own" spectrum and random phases."""
    random = np.random.default_rng(seed)
    if kind == "white":
        noise = random.normal(size=len(clean))
    else:
        sizes = np.abs(np.fft.rfft(clean - clean.mean()))
        noise = np.fft.irfft(sizes * np.exp(2j * np.pi * random.random(len(sizes))), len(clean))
    return clean + noise * clean.std() / noise.std() * 10 ** (-level / 20)


def decibels(clean, estimate):
    error = np.nanmean((np.asarray(estimate) - clean) ** 2)
    return 10 * np.log10(clean.var() / max(error, 1e-30 * clean.var()))


def best_linear(clean, noisy):
    """The dB of the two-sided filter that least squares fits with the truth at hand."""
    windows = np.lib.stride_tricks.sliding_window_view(noisy, TAPS)
    terms, truth = np.c_[windows, np.ones(len(windows))], clean[TAPS // 2 : -(TAPS // 2)]
    return decibels(truth, terms @ np.linalg.lstsq(terms, truth)[0])
