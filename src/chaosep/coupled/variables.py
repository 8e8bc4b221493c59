"""What sums up a test for coupling, by name, with its meaning."""

COUPLING = {
    "p_value": "p-value against unrelated series",
    "best_lag": "lag by which y follows x",
    "direction": "direction of the drive",
    "gain_x_to_y": "gain in the forecast of y from the past of x (dB)",
    "gain_y_to_x": "gain in the forecast of x from the past of y (dB)",
}
