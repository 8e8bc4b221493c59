"""The built-in systems, by the `kind` that names them in a study."""

from typing import get_args

from chaosep.systems.base import System
from chaosep.systems.gray_scott import GrayScott
from chaosep.systems.henon import Henon
from chaosep.systems.kuramoto_sivashinsky import KuramotoSivashinsky
from chaosep.systems.local_cgl import LocalCGL
from chaosep.systems.logistic import Logistic
from chaosep.systems.lorenz import Lorenz
from chaosep.systems.nikolaevskiy import Nikolaevskiy
from chaosep.systems.nonlocal_cgl import NonlocalCGL
from chaosep.systems.rossler import Rossler
from chaosep.systems.swift_hohenberg import SwiftHohenberg

AnySystem = (
    LocalCGL
    | NonlocalCGL
    | KuramotoSivashinsky
    | SwiftHohenberg
    | GrayScott
    | Nikolaevskiy
    | Lorenz
    | Rossler
    | Logistic
    | Henon
)
SYSTEMS: dict[str, type[System]] = {
    system.model_fields["kind"].default: system for system in get_args(AnySystem)
}


def reference_of(system: System) -> str:
    """The text by which a job finds the class. For one of the user's, that is its `kind`."""
    model = SYSTEMS.get(system.kind)
    return f"{model.__module__}:{model.__name__}" if model else system.kind
