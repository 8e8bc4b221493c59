"""What `rqa` and `recurrence_network` report, by name, with its meaning."""

MEASURES = {
    "RR": "recurrence rate",
    "DET": "determinism",
    "L": "mean diagonal line length",
    "Lmax": "longest diagonal line",
    "DIV": "divergence, 1/Lmax",
    "ENTR": "entropy of diagonal line lengths",
    "LAM": "laminarity",
    "TT": "trapping time",
    "Vmax": "longest vertical line",
    "Ventr": "entropy of vertical line lengths",
    "W": "mean white vertical line length",
    "Wmax": "longest white vertical line",
    "Wentr": "entropy of white vertical line lengths",
    "RTE": "recurrence time entropy",
    "TREND": "change of the recurrence rate per 1000 diagonals",
}
BANDED = {"banded_DET": "share of recurrences on diagonal lines within the band"}
SKIPPED = {"skipped": "share of the states that were left out for gaps"}
PARAMETERS = {
    "embedding": "embedding dimension",
    "delay": "embedding delay, in samples",
    "theiler": "Theiler window, in samples",
    "norm": "norm",
    "threshold": "threshold ε",
    "joint_threshold": "threshold ε of the joint series",
    "threshold_std": "threshold asked for, in standard deviations",
    "rate": "recurrence rate asked for",
    "neighbours": "number of neighbours",
    "min_line": "shortest line that counts",
}
HISTOGRAMS = {
    "diagonal_lines": "number of diagonal lines",
    "vertical_lines": "number of vertical lines",
    "white_lines": "number of white vertical lines",
}
# The measures that are averages over lines. Only they can have an interval.
AVERAGES = ("RR", "DET", "L", "ENTR", "LAM", "TT", "Ventr", "W", "Wentr", "banded_DET")
BOUNDS = {
    f"{name}_{end}": f"{words} end of the interval of {name}"
    for name in AVERAGES
    for end, words in (("low", "lower"), ("high", "upper"))
}
NETWORK = {
    "transitivity": "transitivity",
    "clustering": "mean local clustering",
    "assortativity": "assortativity by degree",
    "edge_density": "share of the pairs that are linked",
    "transitivity_dimension": "transitivity dimension",
    "average_path_length": "mean length of the shortest paths",  # these two with `paths`
    "diameter": "longest shortest path",
}
NODES = {
    "degree": "number of links",
    "local_clustering": "local clustering",
    "closeness": "closeness",  # with `paths`
}


def measure_names(band: tuple[int, int] | None) -> dict[str, str]:
    """The names of the values of `measures`, with their meanings."""
    return MEASURES | (BANDED if band else {})
