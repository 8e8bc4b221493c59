"""Recurrence analysis by its definitions, on the whole matrix."""

import itertools

import numpy as np

# inclusive, default window, window cuts verticals, window shrinks the area
RULES = {
    "crptoolbox": (False, 1, True, True),
    "julia": (True, 1, True, True),
    "crqa": (True, 0, True, False),
    "pyrqa": (False, 1, False, False),
    "pyunicorn": (False, 0, False, False),
    "accrqa": (True, 0, False, False),
}


def distances(x, y=None, embedding=1, delay=1, norm="euclidean"):
    def states(series):
        series = np.reshape(series, (len(series), -1)).astype(float)
        span = (embedding - 1) * delay + 1
        return np.array(
            [series[t : t + span : delay].ravel() for t in range(len(series) - span + 1)]
        )

    gaps = np.abs(states(x)[:, None] - states(x if y is None else y))
    parts = np.moveaxis(gaps, -1, 0)
    return {"euclidean": np.sqrt(sum(parts**2)), "max": parts.max(0), "manhattan": sum(parts)}[norm]


def outside(shape, theiler):
    return np.abs(np.subtract.outer(*map(np.arange, shape))) >= theiler


def runs(line):
    """The start and length of each run of true values."""
    start = 0
    for value, run in itertools.groupby(line.tolist()):
        length = len(list(run))
        if value:
            yield start, length
        start += length


def _of_lengths(lengths, min_line):
    lengths = np.array(lengths, int)
    long = lengths[lengths >= min_line]
    shares = np.unique(long, return_counts=True)[1] / max(len(long), 1)
    return (
        long.sum() / lengths.sum() if len(lengths) else np.nan,
        long.mean() if len(long) else np.nan,
        lengths.max(initial=0),
        -(shares * np.log(shares)).sum() if len(long) else np.nan,
    )


def diagonal_lengths(matrix, offsets, border="keep"):
    inner, cut = [], []
    for offset in offsets:
        line = matrix.diagonal(offset)
        for start, length in runs(line):
            (cut if start == 0 or start + length == len(line) else inner).append(length)
    longest = [length for length in cut if length == max(cut)][:2]
    return inner + {"keep": cut, "drop": [], "longest": longest}[border]


def measures(
    matrix, theiler, convention="crptoolbox", min_line=2, cross=False, border="keep", known=None
):
    """`known` is false in the cells that do not exist, since one of their states has a gap."""
    *_, cuts, shrinks = RULES[convention]
    known = np.ones_like(matrix) if known is None else known
    matrix = matrix & known
    rows, columns = matrix.shape
    offsets = [k for k in range(1 - rows, columns) if abs(k) >= theiler]
    beside = offsets if cross else [k for k in offsets if k]
    counted = beside if convention == "pyunicorn" or border != "keep" else offsets
    lengths = diagonal_lengths(matrix, counted, border)
    det, mean, longest, entropy = _of_lengths(lengths, min_line)
    if convention == "accrqa":
        longest = max(diagonal_lengths(matrix, beside, border), default=0)

    kept = matrix & outside(matrix.shape, theiler if cuts else 0)
    black, white = ([n for row in each for _, n in runs(row)] for each in (kept, ~kept & known))
    _, white_mean, white_longest, white_entropy = _of_lengths(white, min_line)

    def on_both_sides(cells, k):
        return cells.diagonal(k).sum() + cells.diagonal(-k).sum()

    lags = [k for k in range(max(theiler, 1), min(rows, columns) - 10) if on_both_sides(known, k)]
    rates = [on_both_sides(matrix, k) / on_both_sides(known, k) for k in lags]
    return {
        "RR": kept.sum() / (known & outside(matrix.shape, theiler if shrinks else 0)).sum(),
        "DET": det,
        "L": mean,
        "Lmax": longest,
        "DIV": 1 / longest if longest else np.nan,
        "ENTR": entropy,
        **dict(zip(("LAM", "TT", "Vmax", "Ventr"), _of_lengths(black, min_line), strict=True)),
        "W": white_mean,
        "Wmax": white_longest,
        "Wentr": white_entropy,
        "RTE": _of_lengths(white, 1)[3] / np.log(white_longest) if white_longest > 1 else np.nan,
        "TREND": 1000 * np.polyfit(lags, rates, 1)[0] if len(lags) > 1 else np.nan,
    }


def assert_same(result, expected):
    found = {name: float(result[name]) for name in expected}
    for name, value in expected.items():
        np.testing.assert_allclose(found[name], float(value), rtol=1e-9, atol=1e-9, err_msg=name)
