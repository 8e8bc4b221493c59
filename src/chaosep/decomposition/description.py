"""What each component of an ICA holds, where it shows, and which say nothing new."""

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.decomposition import background
from chaosep.decomposition.samples import Samples
from chaosep.labelled import described, is_dated

_RESTATES = 0.5  # of a source's variance
_MOST_LISTED, _LARGEST_OF_MANY, _PEAKED_OF_MANY = 12, 5, 3  # components in the summary


def describe(
    samples: Samples, sources: Array, basis: Array, variances: Array
) -> tuple[dict[str, xr.Variable], list[str]]:
    """Shares of variance and kurtosis, and lines on them. `variances` are the sources'."""
    weights = 1 if samples.weights is None else samples.weights**2
    shares = variances * np.sum(weights * np.abs(basis) ** 2, axis=1) / samples.total_variance
    covariance = sources.conj().T @ sources / len(sources)
    held = np.sum(covariance * ((weights * basis.conj()) @ basis.T)).real / samples.total_variance
    kurtosis = np.array([_kurtosis(each) for each in sources.T])
    variables = {
        "variance_share": described("component", shares, "share of the field's variance"),
        "outside_share": described((), max(1 - held, 0), "share that no component holds"),
        "kurtosis": described("component", kurtosis, "excess kurtosis"),
    }
    channels = _main_channels(samples, basis)
    if channels is not None:
        variables["main_channel"] = described("component", channels, "channel of largest weight")
    lines = _table(shares, kurtosis, channels)

    time = samples.time
    functions = {"trend": (background.years_or_units(time)[:, None], "a trend", "detrend")}
    if is_dated(time) and np.ptp(functions["trend"][0]) > 1.9:
        seasons = background.seasons(
            time, True, background.sampling_step(time), background.is_monthly(time)
        )
        functions["seasonal"] = (seasons, "the seasonal cycle", "anomalies")
    for name, (terms, subject, option) in functions.items():
        share = background.explained(sources, terms)
        variables[f"{name}_share"] = described("component", share, f"share explained by {subject}")
        if restating := np.flatnonzero(share > _RESTATES).tolist():
            lines.append(
                f"Components {restating} mostly restate {subject}; {option}=True removes it."
            )
    return variables, lines


def _kurtosis(source: Array) -> float:
    """Zero for a Gaussian source of zero mean, whether real or complex."""
    power = np.abs(source) ** 2
    gaussian = 2 + (np.abs(source @ source) / power.sum()) ** 2
    return float(len(power) * (power @ power) / power.sum() ** 2 - gaussian)


def _main_channels(samples: Samples, basis: Array) -> Array | None:
    """The label at which each vector is largest. None for a field, whose cells have no names."""
    if samples.field.ndim != 2:
        return None
    labels = samples.field[samples.field.dims[1]].values
    if labels.dtype.kind not in "iuOUS":
        return None
    main = labels[samples.present][np.abs(basis).argmax(axis=1)]
    return main if main.dtype.kind in "iu" else np.array([str(each) for each in main])


def _table(shares: Array, kurtosis: Array, channels: Array | None) -> list[str]:
    """The largest components; of many, also the most peaked, among which artefacts are."""
    listed = np.argsort(-shares, kind="stable")
    if len(listed) > _MOST_LISTED:
        largest, others = np.split(listed, [_LARGEST_OF_MANY])
        listed = np.r_[largest, others[np.argsort(-kurtosis[others])[:_PEAKED_OF_MANY]]]
    lines = ["component  variance  kurtosis" + ("" if channels is None else "  main channel")]
    for k in listed:
        channel = "" if channels is None else f"  {channels[k]}"
        lines.append(f"{k:>9}{shares[k]:>10.1%}{kurtosis[k]:>10.1f}{channel}")
    if len(listed) < len(shares):
        lines.append(
            f"These are the {_LARGEST_OF_MANY} largest of {len(shares)}, and the "
            f"{_PEAKED_OF_MANY} others of highest kurtosis."
        )
    return lines
