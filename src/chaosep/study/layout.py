"""The names of generated files, and of the parts of the papers' study."""

DEFAULT_RESULTS = "results"
FIGURE_FORMATS = ("pdf", "png")
EXPERIMENT_FIGURES = ("overview", "curves", "maps")
STAGES = (  # each after those that it reads
    "simulate",
    "observe",
    "survey",
    "whiten",
    "pca",
    "ica",
    "stability",
    "controls",
    "measure",
    "mix",
    "extract",
    "baseline",
    "score_angles",
    "evaluate",
    "rqa",
)
RESULTS = (
    "field",
    "observed",
    "series",
    "survey",
    "whiten",
    "pca",
    "ica",
    "stability",
    "controls",
    "statistics",
    "mixture",
    "extracted",
    "angles",
    "evaluation",
    "rqa",
)
EXPERIMENT_FILES = (
    "summary.nc",
    "summary.csv",
    "points.csv",
    "claims.csv",
    "study.yaml",
    "versions.txt",
    *(f"{result}.nc" for result in RESULTS),
    *(f"figures/{name}.{suffix}" for name in EXPERIMENT_FIGURES for suffix in FIGURE_FORMATS),
)

ICA_FIGURES = tuple(f"ica_fig{number}" for number in range(1, 7))
RQA_FIGURES = (*(f"rqa_fig{number}" for number in range(1, 8)), "rqa_success")
SOURCES = {"lorenz": "Lorenz", "rossler": "Rössler", "logistic": "logistic"}
SCENARIOS = {
    "gaussian_10": "Gaussian noise, 10 dB",
    "gaussian_2": "Gaussian noise, 2 dB",
    "uniform_2": "uniform noise, 2 dB",
    "coloured_2": "coloured noise, 2 dB",
}
