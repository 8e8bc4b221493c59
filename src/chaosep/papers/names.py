"""The parts of the papers' study."""

ICA_FIGURES = tuple(f"ica_fig{number}" for number in range(1, 7))
RQA_FIGURES = (*(f"rqa_fig{number}" for number in range(1, 8)), "rqa_success")
SOURCES = {"lorenz": "Lorenz", "rossler": "Rössler", "logistic": "logistic"}
SCENARIOS = {
    "gaussian_10": "Gaussian noise, 10 dB",
    "gaussian_2": "Gaussian noise, 2 dB",
    "uniform_2": "uniform noise, 2 dB",
    "coloured_2": "coloured noise, 2 dB",
}
