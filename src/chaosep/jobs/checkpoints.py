"""Let a simulation go on from what is stored of it: a shorter run, or one that was killed."""

import itertools
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import xarray as xr

from chaosep.io.netcdf import open_lazily, save_chunks
from chaosep.labelled import in_pieces
from chaosep.study.fingerprints import checksum

_SECONDS_BETWEEN = 3.0
_SHARE_BETWEEN = 0.02  # of the time so far, so that a long run leaves few files
_MOST_HELD = 1e8  # bytes


class Checkpoints:
    """The stretches of one simulation, each in a file named by its samples and its checksum."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def going_on(
        self, simulate: Callable[..., Iterator[xr.Dataset]], head: xr.Dataset | None, samples: int
    ) -> Iterator[xr.Dataset]:
        """All the pieces of a run of so many samples. `head` is a shorter run of the same orbit."""
        starts = [[]] if head is None else [[], [head]]
        chains = (
            (self._extended(each, samples) for each in starts) if self._folder.exists() else starts
        )
        known = max(chains, key=_length)
        if not known:
            return self._saving(simulate(), 0)
        print(f"Going on after {_length(known):,} of {samples:,} samples.")
        # The last piece's attributes are the result's, and must not be mixed with others.
        stored = (piece.drop_attrs(deep=False) for part in known for piece in in_pieces(part))
        return itertools.chain(stored, self._saving(simulate(so_far=known[-1]), _length(known)))

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _extended(self, parts: list[xr.Dataset], samples: int) -> list[xr.Dataset]:
        for path in sorted(self._folder.glob("*-*-*.nc")):
            first, end, content = path.stem.split("-")
            if int(first) == _length(parts) and int(end) < samples and checksum(path) == content:
                parts = [*parts, open_lazily(path)]
                parts[-1].close()  # it opens again when it is read
        return parts

    def _saving(self, pieces: Iterator[xr.Dataset], first: int) -> Iterator[xr.Dataset]:
        held: list[xr.Dataset] = []
        size, began = 0, time.monotonic()
        saved = began
        for piece in pieces:
            yield piece
            held.append(piece)
            size, now = size + piece.nbytes, time.monotonic()
            if size > _MOST_HELD or now - saved > max(
                _SECONDS_BETWEEN, _SHARE_BETWEEN * (now - began)
            ):
                end = first + _length(held)
                draft = self._folder / f"{first}.draft"
                save_chunks(held, draft)
                draft.replace(self._folder / f"{first:012}-{end:012}-{checksum(draft)}.nc")
                held, size, saved, first = [], 0, time.monotonic(), end


def _length(parts: list[xr.Dataset]) -> int:
    return sum(each.sizes["time"] for each in parts)
