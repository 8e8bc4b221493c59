"""The errors that chaosep raises."""


class ChaosepError(Exception):
    """A failure whose message is meant for the user."""


class InputError(ChaosepError, ValueError):
    """The data or an option cannot be used. The message names the cause and the remedy."""


class DivergenceError(ChaosepError, ArithmeticError):
    """A simulation or an iteration blew up."""


class ConvergenceError(ChaosepError, RuntimeError):
    """An iteration did not reach its tolerance."""
