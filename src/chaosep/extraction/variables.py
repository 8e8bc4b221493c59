"""The numbers that sum up an extraction, by name, with their meanings."""

EVALUATION = {
    "p_value": "p-value",
    "gain": "gain over a linear forecast (dB)",
    "period": "period, in samples",
    "sir": "SIR of the output (dB)",
    "direction_sir": "SIR of the same weights without the dirt (dB)",
    "best_sir": "SIR of the best linear output (dB)",
    "shortfall": "shortfall from the best linear output (dB)",
    "best_angle": "best angle, in radians",
    "angle_error": "angle error (°)",
    "success": "success rate",
}
