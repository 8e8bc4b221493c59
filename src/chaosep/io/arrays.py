"""Plain arrays from .npy, .npz, .mat, .wav and EDF files. Nothing is ever unpickled."""

import math
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy

from chaosep.arrays import Array
from chaosep.errors import InputError
from chaosep.intake.clocks import TIME_NAME
from chaosep.intake.table import Column, Table
from chaosep.io.columns import channels_are_rows
from chaosep.io.names import chosen
from chaosep.io.options import ReadOptions

MOST_VALUES = 10**9

Timed = tuple[Array | Table, Array | None]  # the values, and their times if the file has any


def refuse_if_large(shape: tuple[int, ...]) -> None:
    if math.prod(shape) > MOST_VALUES:
        raise InputError(f"{shape} exceeds the limit of {MOST_VALUES:.0e} values; cut it down")


def npy_array(path: Path, options: ReadOptions) -> Timed:
    refuse_if_large(np.load(path, mmap_mode="r").shape)
    return _time_first(np.load(path, allow_pickle=False), None, options)


def npz_array(path: Path, options: ReadOptions) -> Timed:
    with zipfile.ZipFile(path) as archive:
        refuse_if_large((sum(member.file_size for member in archive.infolist()) // 8,))
    with np.load(path, allow_pickle=False) as arrays:
        return one_of(dict(arrays), options)


def mat_array(path: Path, options: ReadOptions) -> Timed:
    import pymatreader  # slow to import

    def arrays(name: str, value: Any) -> Iterator[tuple[str, Array]]:
        """The fields of a structure are named `run.x`, and the parts of a cell array `trials.1`."""
        if isinstance(value, dict):
            for field, inner in value.items():
                yield from arrays(f"{name}.{field}".lstrip("."), inner)
        elif isinstance(value, list) and not all(isinstance(each, int | float) for each in value):
            yield from arrays(name, value[0] if len(value) == 1 else dict(enumerate(value, 1)))
        elif isinstance(value, np.ndarray | list) and not name.startswith(("__", "#")):
            yield name, np.asarray(value)

    refuse_if_large((path.stat().st_size // 8,))
    try:
        with warnings.catch_warnings(action="ignore"):  # of strings and other objects
            contents = pymatreader.read_mat(path)
    except (scipy.io.matlab.MatReadError, TypeError, IndexError) as error:
        raise InputError(f"it cannot be read as .mat: {error}") from None
    return one_of(dict(arrays("", contents)), options)


def one_of(arrays: dict[str, Array], options: ReadOptions) -> Timed:
    """The one large array, or else all vectors as channels; with any that is named like a time."""
    arrays = {name: each.squeeze() for name, each in arrays.items() if each.dtype.kind in "biufcM"}
    vectors = [name for name, values in arrays.items() if values.ndim == 1]
    times = [name for name in vectors if TIME_NAME.match(name.replace("/", ".").rpartition(".")[2])]
    times = [name for name in times if (np.diff(arrays[name].real.astype(float)) >= 0).all()]
    if options.time and not options.time.isdecimal():
        is_none = options.time.lower() == "none"
        times = times if is_none else [chosen(options.time, vectors, [], "vector")]
    likely = [name for name, values in arrays.items() if values.size >= 10 and name not in times]
    fields = [name for name in likely if arrays[name].ndim > 1]
    if len(fields) == 1 and times:  # other vectors of its sides' lengths are its coordinates
        sides = set(arrays[fields[0]].shape) - {len(arrays[name]) for name in times}
        likely = [name for name in likely if name in fields or len(arrays[name]) not in sides]
    is_table = not fields and len(likely) > 1 and len({len(arrays[name]) for name in likely}) == 1
    is_table = is_table and not options.variable
    name = likely[0] if is_table else chosen(options.variable, list(arrays), likely, "variable")
    fitting = (arrays[t] for t in times if t != name and len(arrays[t]) in arrays[name].shape)
    time = None if (options.time or "").lower() == "none" else next(fitting, None)
    if not is_table:
        return _time_first(arrays[name], time, options)
    series = (arrays[n] if arrays[n].dtype.kind == "M" else arrays[n] * 1.0 for n in likely)
    columns = list(map(Column, likely, range(1, len(likely) + 1), series))
    return Table(columns, range(1, len(arrays[name]) + 1)), time


def _time_first(values: Array, time: Array | None, options: ReadOptions) -> Timed:
    """Time runs along the side that is as long as it. Without one, the longer side of a matrix."""
    values = np.squeeze(values)
    if values.dtype.kind not in "biufc" or not values.ndim:
        raise InputError(f"it holds no series of numbers, but {values.dtype} of {values.shape}")
    values = values.reshape(len(values), -1) if values.ndim == 1 else values
    sides = [] if time is None else [k for k, size in enumerate(values.shape) if size == len(time)]
    if values.ndim > 2 and (options.time or "").isdecimal():
        sides = [axis for axis in range(values.ndim) if str(axis + 1) == options.time]
    if values.ndim == 2 and (options.channels or len(sides) != 1):
        sides = [int(channels_are_rows(len(values), values.shape[1], options))]
    if len(sides) > 1:
        raise InputError(f"which side of {values.shape} is the time? Give time as 1, 2 and so on")
    axis = sides[0] if sides else values.ndim - 1 if options.channels == "rows" else 0
    values = np.moveaxis(values, axis, 0).astype(np.result_type(values, 1.0), copy=False)
    time = time if time is not None and len(time) == len(values) else None
    return Table.of_matrix(values, axis == 1) if values.ndim == 2 else values, time


def wav_array(path: Path, options: ReadOptions) -> Timed:
    """Whole-number samples are scaled to run from −1 to 1."""
    refuse_if_large((path.stat().st_size // 2,))
    with warnings.catch_warnings(record=True) as remarks:
        warnings.simplefilter("always")
        rate, values = scipy.io.wavfile.read(path)
    if any("prematurely" in str(each.message) for each in remarks):
        raise InputError("the file is cut short: it ends before its header says that it does")
    if values.dtype.kind in "iu":
        scaled = values * 2.0 ** (1 - 8 * values.itemsize)
        values = scaled - 1 if values.dtype.kind == "u" else scaled
    time = np.arange(len(values), dtype=float) / rate
    return Table.of_matrix(values.reshape(len(values), -1)), time


def edf_array(path: Path, options: ReadOptions) -> Timed:
    import edfio

    try:
        with warnings.catch_warnings(action="error"):  # it would read a file that is cut short
            recording = (edfio.read_bdf if path.suffix.lower() == ".bdf" else edfio.read_edf)(path)
    except (Warning, IndexError) as error:
        raise InputError(f"it is damaged or cut short: {error}") from None
    if not recording.is_continuous:
        raise InputError("the recording is interrupted (EDF+D); save each part as a file")
    signals: Any = recording.signals
    every = Table([Column(each.label, k, np.empty(0)) for k, each in enumerate(signals, 1)], [])
    columns = [every.find(wanted) for wanted in options.column] or every.columns
    rates = {column.name: signals[column.number - 1].sampling_frequency for column in columns}
    if len(set(rates.values())) != 1:
        raise InputError(f"the signals differ in rate, {rates}; give column to choose among them")
    for column in columns:
        column.values = signals[column.number - 1].data
    time = np.arange(len(columns[0].values)) / rates[columns[0].name]
    return Table(columns, range(1, len(time) + 1)), time
