"""Plain arrays from .npy, .mat and .wav files. Nothing is ever unpickled."""

import math
import warnings
from pathlib import Path

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.io.names import TIME_NAME, chosen
from chaosep.io.options import ReadOptions

MOST_VALUES = 10**9
_NUMERIC = ("double", "single", "logical", "int", "uint")

Timed = tuple[Array, Array | None]  # the values, and their times if the file has any


def refuse_if_large(shape: tuple[int, ...]) -> None:
    if math.prod(shape) > MOST_VALUES:
        raise InputError(
            f"an array of {shape} exceeds the limit of {MOST_VALUES:.0e} values; cut it down"
        )


def npy_array(path: Path, options: ReadOptions) -> Timed:
    refuse_if_large(np.load(path, mmap_mode="r").shape)
    return np.load(path, allow_pickle=False), None


def wav_array(path: Path, options: ReadOptions) -> Timed:
    """Whole-number samples are scaled to run from −1 to 1."""
    refuse_if_large((path.stat().st_size // 2,))
    with warnings.catch_warnings(action="ignore", category=scipy.io.wavfile.WavFileWarning):
        rate, values = scipy.io.wavfile.read(path)
    if values.dtype.kind in "iu":
        scaled = values * 2.0 ** (1 - 8 * values.itemsize)
        values = scaled - 1 if values.dtype.kind == "u" else scaled
    return values, np.arange(len(values), dtype=float) / rate


def mat_array(path: Path, options: ReadOptions) -> Timed:
    try:
        is_hdf5 = scipy.io.matlab.matfile_version(path)[0] == 2
        arrays = _hdf5_arrays(path) if is_hdf5 else _classic_arrays(path)
    except scipy.io.matlab.MatReadError as error:
        raise InputError(f"it cannot be read as .mat: {error}") from None
    vectors = [name for name, values in arrays.items() if values.ndim == 1]
    times = [name for name in vectors if TIME_NAME.match(name.rpartition(".")[2])]
    times = [name for name in vectors if name == options.time] if options.time else times
    likely = [name for name, values in arrays.items() if values.size >= 10 and name not in times]
    values = arrays[chosen(options.variable, list(arrays), likely, "variable")]
    fitting = (
        arrays[name]
        for name in times
        if len(arrays[name]) in values.shape and arrays[name] is not values
    )
    return values, next(fitting, None)


def _classic_arrays(path: Path) -> dict[str, Array]:
    for _, shape, _ in scipy.io.whosmat(path):
        refuse_if_large(shape)
    pending, arrays = list(scipy.io.loadmat(path, simplify_cells=True).items()), {}
    for name, value in pending:
        if isinstance(value, dict):
            pending += [(f"{name}.{field}", inner) for field, inner in value.items()]
        elif (
            isinstance(value, np.ndarray)
            and value.dtype.kind in "biufc"
            and not name.startswith("__")
        ):
            arrays[name] = value
    return arrays


def _hdf5_arrays(path: Path) -> dict[str, Array]:
    import h5py  # slow to import

    arrays = {}

    def collect(name: str, node: h5py.HLObject) -> None:
        kind = np.bytes_(node.attrs.get("MATLAB_class", "")).decode()
        if isinstance(node, h5py.Dataset) and kind.startswith(_NUMERIC):
            refuse_if_large(node.shape)
            arrays[name.replace("/", ".")] = np.squeeze(node[()].T)

    with h5py.File(path) as file:
        file.visititems(collect)
    return arrays
