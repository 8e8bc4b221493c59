"""The numbers that sum up a diagnosis, by name, with their meanings."""

DIAGNOSIS = {
    "verdict": "verdict",
    "chaotic": "called chaotic",
    "lyapunov": "largest Lyapunov exponent",
    "lyapunov_low": "lower end of the exponent's range",
    "lyapunov_high": "upper end of the exponent's range",
    "dimension": "correlation dimension",
    "dimension_low": "lower end of the dimension's range",
    "dimension_high": "upper end of the dimension's range",
    "p_value": "p-value against linear noise",
    "gain": "gain over a linear forecast (dB)",
    "period": "typical period",
}
