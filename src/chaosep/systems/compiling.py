"""Turn an equation into machine code that the steppers can call."""

import functools
import hashlib
import inspect
import pickle
import re
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.errors import NumbaError
from numba.extending import register_jitable

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.systems.base import Equation, Scheme

VECTOR = types.float64[::1]
EQUATION = types.void(VECTOR, VECTOR, VECTOR)
FUSED = {"contract"}  # full fastmath would hide the NaNs that reveal a blow-up
_UNWRITTEN = -1.2345678e300  # no equation gives this
_PLACE = re.compile(r'File "(?:.*[\\/])?(.+)", line (\d+):')


@functools.cache
def compiled(equation: Equation, is_map: bool) -> Any:
    # Maps round as written, so that their orbits are the same on every processor.
    fastmath = set() if is_map else FUSED
    if _is_ours(equation):
        return numba.cfunc(EQUATION, cache=True, fastmath=fastmath)(_named_by_constants(equation))
    # Unlike a C function, this passes exceptions on. It is not cached, as it may lie in no file.
    equation = getattr(equation, "py_func", equation)
    _allow_helpers(equation)
    try:
        return numba.njit(EQUATION, fastmath=fastmath)(equation)
    except NumbaError as error:
        lines = [line for line in str(error).splitlines() if not line.startswith("Failed in")]
        place = _PLACE.search(str(error))
        where = f" ({place[1]}, line {place[2]})" if place else ""
        raise InputError(f"Numba cannot compile the equation: {lines[0]}{where}") from None


def try_out(scheme: Scheme, state: Array) -> None:
    """Run a user's equation once in Python, which checks the indices that machine code does not."""
    if scheme.equation is None or _is_ours(scheme.equation):
        return
    constants = scheme.constants
    out = np.full_like(state, _UNWRITTEN)
    equation = getattr(scheme.equation, "py_func", scheme.equation)
    with np.errstate(all="ignore"):
        equation(
            state.copy(), constants(scheme.step or 1) if callable(constants) else constants, out
        )
    if (unwritten := np.flatnonzero(out == _UNWRITTEN)).size:
        raise InputError(
            f"the equation leaves out[{unwritten[0]}] unset; write every value into out"
        )


def _is_ours(equation: Equation) -> bool:
    return str(equation.__module__).startswith("chaosep.")


def _named_by_constants(equation: Any) -> Equation:
    """Numba freezes a module's constants, but its cache misses a change that they import."""
    constants = {
        name: value
        for name, value in equation.__globals__.items()
        if isinstance(value, int | float | tuple | np.ndarray)
    }
    renamed = FunctionType(equation.__code__, equation.__globals__)
    renamed.__qualname__ += "_" + hashlib.sha256(pickle.dumps(constants)).hexdigest()[:12]
    return renamed


_allowed: set[Callable[..., Any]] = set()


def _allow_helpers(function: Any) -> None:
    """Let Numba compile the plain functions of the user's that this one calls."""
    names = function.__code__.co_names
    near = [function.__globals__.get(name) for name in names]
    near += [vars(each).get(name) for each in near if inspect.ismodule(each) for name in names]
    for helper in filter(inspect.isfunction, near):
        is_known = str(helper.__module__).partition(".")[0] in ("numpy", "numba", "random")
        if not is_known and helper not in _allowed:
            _allowed.add(helper)
            register_jitable(helper)
            _allow_helpers(helper)
