"""The statements of the ICA paper, each judged on the statistics of one system."""

from operator import itemgetter as read

import xarray as xr

from chaosep.study.papers.claims import Claim, near

Claims = list[Claim[xr.Dataset]]
_POWER_LAW_DISTANCE = 0.05
_SPREAD = 0.1


def _shared(system: str, name: str) -> Claims:
    return [
        Claim(
            f"{system}_pca_delocalised",
            f"{name}: PCA vectors are delocalised. Median share of the cells that one occupies; a sinusoid has 2/3.",
            "delocalised",
            read("pca_extent"),
            0.4,
            1,
        ),
        Claim(
            f"{system}_pca_sinusoidal",
            f"{name}: PCA vectors are roughly sinusoidal. Median share of the power within three cosine modes of the strongest.",
            "roughly sinusoidal",
            read("pca_purity"),
            0.7,
            1,
        ),
        Claim(
            f"{system}_coverage",
            f"{name}: the ICA vectors cover the window. Most cells in a row without a hump or gap.",
            "entire domain",
            read("largest_void"),
            0,
            4,
        ),
        Claim(
            f"{system}_super_gaussian",
            f"{name}: the sources are super-Gaussian. Excess kurtosis.",
            "super-Gaussian",
            read("kurtosis"),
            low=1,
        ),
    ]


LOCAL: Claims = [
    Claim(
        "lcgl_defects",
        "LCGL: the field is in defect turbulence. Its lowest amplitude.",
        "defect turbulence",
        read("field_min"),
        0,
        0.05,
    ),
    *_shared("lcgl", "LCGL"),
    Claim(
        "lcgl_sech_shape",
        "LCGL: ICA vectors fit 1/cosh[a(x − b)]. Median R².",
        "fitted well",
        read("sech_r2"),
        0.95,
        1,
    ),
    Claim(
        "lcgl_sech_rate",
        "LCGL: the fitted a. Median over the vectors.",
        "141",
        read("sech_rate"),
        *near(141),
    ),
    Claim(
        "lcgl_hole_width",
        "LCGL: the vectors are about as wide as the holes. Their a over that of the mean deep hole.",
        "roughly the same",
        lambda s: s["sech_rate"] / s["hole_rate"],
        0.5,
        2,
    ),
    Claim(
        "lcgl_same_shape",
        "LCGL: all vectors have almost the same shape, with no hierarchy of scales. Share with R² ≥ 0.9 and a within 25% of the median.",
        "almost the same",
        read("alike_share"),
        0.9,
        1,
    ),
    Claim(
        "lcgl_in_order",
        "LCGL: from W = I the vectors come out in order. Share whose peak is within 2 cells of the solver's index.",
        "sequentially aligned",
        read("ordered_share"),
        0.95,
        1,
    ),
    Claim(
        "lcgl_upright",
        "LCGL: from W = I the vectors point the same way. Share that the solver left pointing up.",
        "not random",
        read("upright_share"),
        0.95,
        1,
    ),
    Claim(
        "lcgl_events_are_holes",
        "LCGL: a large negative s marks a hole. The field under a vector while s < h, in standard deviations.",
        "a hole at j",
        read("event_anomaly"),
        high=-2,
    ),
    Claim(
        "lcgl_asymmetric",
        "LCGL: P(|s|) differs between the signs. Skewness of the sources.",
        "different",
        read("skewness"),
        high=-1,
    ),
    Claim(
        "lcgl_power_law_tail",
        "LCGL: the tail of P(|s|) is a power law. Kolmogorov–Smirnov distance of the fit to s < 0.",
        "power law",
        read("negative_tail_distance"),
        0,
        _POWER_LAW_DISTANCE,
    ),
    Claim(
        "lcgl_refractory",
        "LCGL: holes have a refractory period. Lowest P(l) over five lengths below 20, relative to l = 25–59.",
        "dips considerably",
        read("interval_dip"),
        0,
        0.7,
    ),
    Claim(
        "lcgl_refractory_extent",
        "LCGL: the dip spans 0 < l < 20. Mean P(l) over l = 2–19, relative to l = 25–59.",
        "0 < l < 20",
        read("interval_early"),
        0,
        0.7,
    ),
    Claim(
        "lcgl_exponential_tail",
        "LCGL: long intervals are exponential. Standard deviation over mean of their excess over 59.",
        "1 (Poissonian)",
        read("interval_variation"),
        *near(1),
    ),
    Claim(
        "lcgl_correlation_spreads",
        "LCGL: C(Δj, Δt) spreads. Largest delayed |C| at |Δj| ≥ 10, relative to C(0, 0).",
        "spreads",
        read("correlation_spread"),
        low=_SPREAD,
    ),
]

NONLOCAL: Claims = [
    *_shared("ncgl", "NCGL"),
    Claim(
        "ncgl_gaps",
        "NCGL: most ICA vectors have a gap and two tails. Share that change sign at a sharp step.",
        "most",
        read("gapped_share"),
        0.8,
        1,
    ),
    Claim(
        "ncgl_few_delocalised",
        "NCGL: few ICA vectors are delocalised. Their share.",
        "at most 0.05",
        lambda s: 1 - s["localised_share"],
        0,
        0.05,
    ),
    Claim(
        "ncgl_field_spectrum",
        "NCGL: the field's spectrum is a power law. Its slope.",
        "-1.6",
        read("field_spectrum_slope"),
        *near(-1.6),
    ),
    Claim(
        "ncgl_basis_spectrum",
        "NCGL: so is the mean spectrum of the ICA vectors. Its slope.",
        "-1.6",
        read("basis_spectrum_slope"),
        *near(-1.6),
    ),
    Claim(
        "ncgl_spectra_agree",
        "NCGL: the two spectra agree. Ratio of their slopes.",
        "1 (agree well)",
        lambda s: s["basis_spectrum_slope"] / s["field_spectrum_slope"],
        *near(1),
    ),
    Claim(
        "ncgl_single_spectrum",
        "NCGL: a single ICA vector shows the power law. Median R² on logarithmic axes.",
        "readily seen",
        read("ica_spectrum_r2"),
        0.7,
        1,
    ),
    Claim(
        "ncgl_pca_spectrum",
        "NCGL: a single PCA vector does not. Median R² on logarithmic axes.",
        "no power law",
        read("pca_spectrum_r2"),
        0,
        0.7,
    ),
    Claim(
        "ncgl_symmetric",
        "NCGL: P(|s|) is the same for both signs. Skewness of the sources.",
        "0 (symmetric)",
        read("skewness"),
        -0.5,
        0.5,
    ),
    Claim(
        "ncgl_flat",
        "NCGL: P(|s|) is flat for small |s|. Exponent over 0.001–0.02.",
        "0 (flat)",
        read("small_magnitude_exponent"),
        -0.15,
        0.15,
    ),
    Claim(
        "ncgl_power_law",
        "NCGL: P(|s|) is a power law for medium |s|. Kolmogorov–Smirnov distance of the fit.",
        "power law",
        read("tail_distance"),
        0,
        _POWER_LAW_DISTANCE,
    ),
    Claim(
        "ncgl_cutoff",
        "NCGL: P(|s|) is cut off at large |s|. Values far beyond the fit, over the power law's number.",
        "sharp cut-off",
        read("tail_excess"),
        0,
        0.5,
    ),
    Claim(
        "ncgl_laminar_exponent",
        "NCGL: laminar lengths follow a power law. Its slope, by maximum likelihood.",
        "-1.5",
        lambda s: -s["laminar_exponent"],
        *near(-1.5),
    ),
    Claim(
        "ncgl_laminar_cutoff",
        "NCGL: laminar lengths are cut off. Lengths far beyond the fit, over the power law's number.",
        "exponential cut-off",
        read("laminar_excess"),
        0,
        0.5,
    ),
    Claim(
        "ncgl_correlation_stays",
        "NCGL: C(Δj, Δt) does not spread. Largest delayed |C| at |Δj| ≥ 10, relative to C(0, 0).",
        "does not spread",
        read("correlation_spread"),
        0,
        _SPREAD,
    ),
]
