"""Recognise the names of variables, sheets and columns."""

import re

from chaosep.errors import InputError
from chaosep.parameters import suggestion

TIME_NAME = re.compile(
    r"(t|\w*time(stamp|s)?|date|zeit|datum|temps|tiempo|years?|months?|days?|secs?|seconds|s|ms)(?![^\W_])",
    re.I,
)


def chosen(wanted: str | None, names: list[str], likely: list[str], what: str) -> str:
    """The wanted one of the names, in any letter case, or else the only likely one."""
    if wanted is None:
        if len(likely) != 1:
            found = (
                f"several {what}s, {likely}; choose one as variable"
                if likely
                else f"no {what} of numbers"
            )
            raise InputError(f"the file holds {found}")
        return likely[0]
    matches = [name for name in names if name.casefold() == wanted.casefold()]
    if not matches:
        raise InputError(f"there is no {what} '{wanted}'; {suggestion(wanted, names)}")
    return wanted if wanted in matches else matches[0]
