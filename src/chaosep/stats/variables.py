"""The numbers that sum up a simulation or a decomposition, by name, with their meanings."""

_MOMENTS = {"mean": "mean", "std": "s.d.", "min": "minimum", "max": "maximum"}
SURVEY = {
    f"{subject}_{name}": f"{words} of the {subject}"
    for subject in ("field", "state")
    for name, words in _MOMENTS.items()
} | {
    "defect_rate": "defects per unit time and length",
    "defect_density": "defects per unit area",
    "hole_count": "mean number of stretches with |W| < 0.5",
}

CONTROLS = {
    "extent": "median share of the cells that a vector occupies",
    "localised": "share of localised vectors",
    "gapped": "share of vectors that change sign at a gap",
    "information": "mutual information removed beyond PCA, in nats per component",
}
FORMS = {
    "sech_rate": "median fitted a of 1/cosh[a(x − b)]",
    "sech_r2": "median R² of the 1/cosh fit",
    "gapped_share": "share of vectors that change sign at a gap",
    "elongation": "median length over width of the vectors in a plane",
}

_RANGE = {"error": "standard error", "low": "lower end", "high": "upper end"}
LAW_PARTS = {"exponent": "exponent", "distance": "Kolmogorov–Smirnov distance"} | _RANGE
SLOPE_PARTS = {"slope": "slope"} | _RANGE
_FITS = {
    "field_spectrum": ("the field spectrum", SLOPE_PARTS),
    "basis_spectrum": ("the basis spectrum", SLOPE_PARTS),
    "positive_tail": ("positive s", LAW_PARTS),
    "negative_tail": ("negative s", LAW_PARTS),
    "small_magnitude": ("small |s|", LAW_PARTS),
    "tail": ("|s|", LAW_PARTS),
    "laminar": ("laminar lengths", LAW_PARTS),
}

STATISTICS = {
    **SURVEY,
    "components": "number of components",
    "ica_steps": "steps of the ICA solver",
    "ica_residual": "largest entry of I − E[φ(y)yᵀ]",
    "agreement": "median correlation between the sources that parts of the record give",
    "agreement_level": "agreement from which the basis counts as reproduced",
    "reproduced": "1 if the parts of the record agree on the basis",
    "skipped": "share of the samples left out for gaps",
    "stability": "median stability of the components",
    "gaussian_stability": "95% level of stability for Gaussian data",
    "stable_share": "share of components that are non-Gaussian and more stable than Gaussian data",
    **{f"control_{name}": words for name, words in CONTROLS.items()},
    **FORMS,
    **{f"whitening_{name}": f"{words}, whitening alone" for name, words in FORMS.items()},
    "localised_share": "share of localised vectors",
    "alike_share": "share of humps with R² ≥ 0.9 and a within 25% of the median",
    "ordered_share": "share of vectors within 2 cells of the solver's index",
    "upright_share": "share of vectors that the solver left upright",
    "largest_void": "most cells in a row without a vector",
    "pca_dimension": "number of principal components that hold 95% of the variance",
    "pca_extent": "median share of the cells that a PCA vector occupies",
    "pca_purity": "median share of a PCA vector's power near one wavenumber",
    "event_anomaly": "the field under a vector during its events, in standard deviations",
    "phase_spread": "median of 1 − |Σa²|/Σ|a|² over the complex vectors",
    "hole_rate": "fitted a of the mean profile of deep holes",
    "ica_spectrum_r2": "median R² of a power law for one ICA vector's spectrum",
    "pca_spectrum_r2": "median R² of a power law for one PCA vector's spectrum",
    "skewness": "skewness of the sources",
    "kurtosis": "excess kurtosis of the sources",
    "tail_excess": "number of |s| far beyond the fit, relative to the power law",
    "mean_interval": "mean interval between events",
    "interval_dip": "lowest density over 5 intervals below 20, relative to 25–59",
    "interval_early": "mean density over the intervals 2–19, relative to 25–59",
    "interval_variation": "s.d. over mean of the intervals' excess over 59",
    "signal_interval_variation": "the same for each signal alone, as a median",
    "laminar_excess": "number of laminar lengths far beyond the fit, relative to the power law",
    "laminar_variation": "s.d. over mean of the laminar lengths' excess over 59",
    "correlation_spread": "largest delayed |C| at |Δj| ≥ 10, relative to C(0, 0)",
    **{
        f"{name}_{part}": f"{words}, fit to {subject}"
        for name, (subject, parts) in _FITS.items()
        for part, words in parts.items()
    },
    "unsupported": "which statistics the data does not bear, and why",
}
