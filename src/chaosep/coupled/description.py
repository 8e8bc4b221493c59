"""A test for coupling, in words."""

import re

import xarray as xr

from chaosep.coupled.shifts import LEAST_P, LEVEL
from chaosep.coupled.views import CROSS

_FINER_UNITS = ("days", "hours", 24), ("hours", "minutes", 60), ("minutes", "seconds", 60)


def named(words: str, result: xr.Dataset) -> str:
    """With the series' own names in place of x and y."""
    names = dict(zip("xy", map(str, result["source"].values), strict=True))
    return re.sub(r"\b[xy]\b", lambda found: names[found[0]], words)


def p_text(p: float) -> str:
    return f"= {p:.2g}" if p > LEAST_P else f"≤ {LEAST_P:g}"


def summary(result: xr.Dataset, clearest: str, reason: str) -> str:
    p, lag, longest = (float(result[name].max()) for name in ("p_value", "best_lag", "lag"))

    def time(value: float) -> str:
        length, unit = abs(value), result.attrs["lag_unit"]
        for larger, smaller, count in _FINER_UNITS:
            if unit == larger and 0 < length < 1:
                length, unit = length * count, smaller
        number = f"{length:.6g}"
        is_one = number == "1" and unit in ("samples", "days", "hours", "minutes", "seconds")
        return f"{number} {unit[:-1] if is_one else unit}".strip()

    search = f"against shifts in time, with lags up to {time(longest)} searched"
    if p >= LEVEL:
        return named(
            f"No sign that x and y are coupled: p {p_text(p)} {search}.\n"
            "The best lag may be chance, and the direction is undecided.",
            result,
        )
    timing = f"{'y follows x' if lag > 0 else 'x follows y'} by {time(lag)}"
    timing = timing if lag else "Neither lags behind the other"
    if result.attrs["lag_view"] != CROSS:
        timing += f", going by the {result.attrs['lag_view']}: their values are not simply alike"
    if abs(lag) == longest:
        timing += "; that is the longest lag searched, so raise max_lag"
    verdict = {
        "x_to_y": "x drives y",
        "y_to_x": "y drives x",
        "both": "x and y drive each other",
        "undecided": "The direction is undecided",
    }[result.attrs["direction"]]
    forth, back = (round(float(result[name]), 2) + 0 for name in ("gain_x_to_y", "gain_y_to_x"))
    lines = [
        f"x and y are coupled: p {p_text(p)} {search}.",
        f"The clearest test is the {clearest}.",
        f"{timing}.",
        f"{verdict}, as {reason}.",
        f"Forecasts gain {forth:g} dB from x to y, and {back:g} dB from y to x.",
    ]
    return named("\n".join(lines), result)
