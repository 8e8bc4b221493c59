"""The variables of a summary that deserve a first look."""

from collections.abc import Sequence

import xarray as xr

from chaosep.errors import InputError
from chaosep.parameters import suggestion

_FIELD = ("field_mean", "field_std", "field_min", "defect_rate", "defect_density")
_OF_CHAOS = ("largest_exponent", "kaplan_yorke", "entropy")
_OF_NETWORKS = ("transitivity", "clustering", "assortativity")
_USUAL = {
    "simulation": (*_FIELD, "state_mean", "state_std", "state_min", "state_max"),
    "extraction": ("sir", "direction_sir", "shortfall", "p_value", "success"),
    "recurrence": ("RR", "DET", "L", "Lmax", "ENTR", "LAM", "TT", "W", "RTE"),
    "diagnosis": ("chaotic", "lyapunov", "dimension", "gain"),
    "coupling": ("p_value", "best_lag", "gain_x_to_y", "gain_y_to_x"),
}
_OF_HUMPS = ("sech_rate", "sech_r2", "field_min")
_OF_GAPS = ("gapped_share", "field_spectrum_slope", "laminar_exponent")
_OF_ANY_BASIS = ("localised_share", "elongation", "skewness", "kurtosis")
_HUMP_R2, _GAPPED_SHARE = 0.9, 0.5
_SAME_RATE = 1.01
_MOST = 9


def has_humps(statistics: xr.Dataset) -> bool:
    """Whether 1/cosh describes the basis vectors, at any point of a summary."""
    if "sech_r2" not in statistics:
        return False
    return bool(((statistics["sech_r2"] >= _HUMP_R2) & (statistics["localised_share"] > 0.5)).any())


def has_gaps(statistics: xr.Dataset) -> bool:
    return "gapped_share" in statistics and bool(
        (statistics["gapped_share"] >= _GAPPED_SHARE).any()
    )


def headlines(summary: xr.Dataset, chosen: Sequence[str] | None = None) -> list[str]:
    """Those that were chosen; else the user's own measures, and what suits the system."""
    for name in chosen or ():
        if name not in summary and not summary["failed"].all():
            hint = suggestion(name, map(str, summary))
            raise InputError(f"plot: the summary has no '{name}'; {hint}")
    usual = _USUAL.get(summary.attrs["kind"]) or (
        *_OF_HUMPS * has_humps(summary),
        *_OF_GAPS * has_gaps(summary),
        *_OF_ANY_BASIS,
        "agreement",
        "stable_share",
        "control_information",
    )
    if "RR" in summary and float(summary["RR"].max()) < _SAME_RATE * float(summary["RR"].min()):
        usual = (
            ("threshold", *usual[1:]) if summary["RR"].count() > 1 else usual
        )  # the rate was set
    swept = set(summary["failed"].dims)
    own = [
        str(name)
        for name, each in summary.data_vars.items()
        if "measure" in each.attrs
        and all(each[dim].dtype.kind in "OU" for dim in {*each.dims} - swept)
    ]
    names = [
        name for name in chosen or (*own, *_OF_CHAOS, *_OF_NETWORKS, *usual) if name in summary
    ]
    return [name for name in names if summary[name].notnull().any()][: len(chosen or ()) or _MOST]
