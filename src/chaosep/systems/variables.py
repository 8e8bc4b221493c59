"""The variables of a Lyapunov spectrum, by name, with their meanings."""

LYAPUNOV = {
    "largest_exponent": "largest Lyapunov exponent",
    "exponents": "Lyapunov exponent",
    "error": "standard error of the Lyapunov exponent",
    "kaplan_yorke": "Kaplan–Yorke dimension",
    "entropy": "sum of the positive Lyapunov exponents",
}
