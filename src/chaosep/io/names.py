"""Recognise the names of variables, sheets and columns."""

from pathlib import Path

from chaosep.errors import InputError
from chaosep.parameters import suggestion


def is_zarr(path: Path) -> bool:
    return any((path / name).is_file() for name in ("zarr.json", ".zgroup"))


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
    matches = [name for name in names if name.casefold() == wanted.casefold().lstrip("/")]
    matches = matches or [name for name in names if name.endswith((f"/{wanted}", f".{wanted}"))]
    if len(matches) > 1 and wanted not in matches:
        raise InputError(f"'{wanted}' may be any of {matches}")
    if not matches:
        raise InputError(f"there is no {what} '{wanted}'; {suggestion(wanted, names)}")
    return wanted if wanted in matches else matches[0]
