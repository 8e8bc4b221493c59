"""Is a recording chaotic?"""

import math

import numpy as np
import xarray as xr

from chaosep.arrays import Array
from chaosep.diagnosis.evidence import Evidence
from chaosep.diagnosis.flaws import strays, unrounded
from chaosep.diagnosis.forecasts import ranked_models
from chaosep.diagnosis.labelling import Report
from chaosep.diagnosis.options import DiagnoseOptions
from chaosep.diagnosis.record import FEWEST_PERIODS, FEWEST_SAMPLES, Record
from chaosep.diagnosis.stationarity import changes, largest_shift, steady_stretch
from chaosep.errors import InputError
from chaosep.intake.series import complete, refuse_if_turned, time_first
from chaosep.labelled import Data
from chaosep.parameters import takes
from chaosep.provenance import provenance
from chaosep.recurrence.batch import refuse_if_long
from chaosep.work import working

MOST_VARIABLES, MOST_VALUES = 2048, 10**8
_MOST_TURNED_ROWS = 32
_MOST_USED = 40_000  # samples after thinning; more would add time and no accuracy
_SECONDS = 1.0


@takes(DiagnoseOptions)
def diagnose(x: Data, options: DiagnoseOptions) -> xr.Dataset:
    """Say whether a series, or a trajectory (time, variable), is chaotic.

    The attribute `verdict` is "chaotic", "regular", "noise" or "undecided", and `summary` gives the
    reasons. Returns the largest exponent `lyapunov`, per unit of the time coordinate, and the
    correlation `dimension`, each with a `_low` and a `_high`; the `p_value` against linear noise;
    and the curves that `plots.diagnosis` draws. A quantity with no scaling range is NaN.
    """
    data = _checked(x, options)
    values = data.values.reshape(len(data), -1).astype(float)
    whole = np.isfinite(values).all(axis=1)
    report = Report(data, provenance("diagnose", options.model_dump(), options.seed))
    if whole.sum() < FEWEST_SAMPLES:
        return report.without_evidence(
            "undecided",
            f"Undecided: {whole.sum()} samples are too few. Even a map needs {FEWEST_SAMPLES}, "
            f"and a flow {FEWEST_PERIODS} of its periods.",
        )
    missing, stray = ~whole, strays(values)
    whole = whole & ~stray
    values = unrounded(values, whole)
    record = Record.of(values, whole)
    if record is None:
        return report.without_evidence("regular", "Regular: the record is constant.")
    if record.is_short:
        return _too_short(report, record, values, whole)
    if cuts := changes(record):
        return _unsteady(report, cuts, steady_stretch(values, whole, cuts))

    with working("Diagnosing", 1, _SECONDS) as work:
        models = ranked_models(record.best_stretch(_MOST_USED), work)
        if not models:
            return report.without_evidence(
                "undecided", "Undecided: the gaps leave too few stretches of several periods."
            )
        evidence = Evidence.gathered(models, options.seed, work)
    remarks = [f"The {values.shape[1]} variables were taken as one state."] * (values.shape[1] > 1)
    remarks += [f"{missing.mean():.1%} of the samples are missing."] * bool(missing.any())
    remarks += [f"Stray samples that were left out: {stray.sum()}."] * bool(stray.any())
    return report.of(evidence, remarks)


def _checked(x: Data, options: DiagnoseOptions) -> xr.DataArray:
    refuse_if_turned(x, _MOST_TURNED_ROWS)
    data = time_first(x)
    refuse_if_long(len(data))
    if data.size > min(MOST_VALUES, MOST_VARIABLES * len(data)):
        raise InputError(
            f"data of shape {data.shape} exceeds the limit of {MOST_VARIABLES:,} variables or "
            f"{MOST_VALUES:,} values; choose some variables, or use pca first"
        )
    return complete(data, options.gaps)


def _too_short(report: Report, record: Record, values: Array, whole: Array) -> xr.Dataset:
    shift = largest_shift(values, whole)
    if stretch := steady_stretch(values, whole, [shift]):
        return _unsteady(report, [shift], stretch)
    needed = math.ceil(1.2 * FEWEST_PERIODS / max(record.periods, 1) * whole.sum())
    return report.without_evidence(
        "undecided",
        f"Undecided: the record is too short for its slow motion, or it drifts. It spans "
        f"{record.periods:.0f} typical periods, and {FEWEST_PERIODS} are needed.",
        f"About {needed:,} samples at this rate would do. If it drifts, remove the drift first.",
    )


def _unsteady(report: Report, cuts: list[int], stretch: slice | None) -> xr.Dataset:
    places = " and ".join(map(report.when, cuts))
    advice = "No stretch of it was found to be both steady and long enough."
    if stretch:
        advice = (
            f"The stretch from {report.when(stretch.start)} to {report.when(stretch.stop - 1)} "
            "would do. Read it with those as start and stop, "
            f"or take [{stretch.start}:{stretch.stop}]."
        )
    return report.without_evidence(
        "undecided",
        f"Undecided: the record is not stationary. It changes near {places}, and its parts "
        "seldom visit each other's states.",
        advice,
        stretch=stretch,
    )
