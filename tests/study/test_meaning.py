"""A digest of code changes with what the code does, and with nothing else."""

import sys

import pytest
from running import call, rewrite

MINE = """
import numpy as np
import tools
import chaosep as cs
from lab.rates import RATE
from lab import *

SCALE = 2
UNUSED = np.arange(3)
TABLE = {}
TABLE["offset"] = 1

def helper(x):
    return SCALE * x + tools.shift(x) + TABLE["offset"] + STARRED

def wanted(x):
    '''What it does.'''
    from late import LATE
    return helper(x) * RATE + LATE  # a remark

def other(x):
    return UNUSED + tools.unrelated(x) + cs.rqa(x)

@tools.registered
def plugin(x):
    return 5

if __name__ == "__main__":
    print(other(6))
"""
FILES = {
    "mine.py": MINE,
    "tools.py": "PLUGINS = []\ndef shift(x): return x + 7\ndef unrelated(x): return 8\n"
    "def registered(f): PLUGINS.append(f)\n",
    "late.py": "LATE = 9\n",
    "lab/__init__.py": "STARRED = 10\n",
    "lab/rates.py": "from .base import BASE\nRATE = BASE * 11\nOTHER_RATE = 12\n",
    "lab/base.py": "BASE = 13\n",
}
EDITS = {
    ("mine.py", "What it does", "Other words"): False,
    ("mine.py", "# a remark", "\n\n# another"): False,
    ("mine.py", '"offset"', "'offset'"): False,
    ("mine.py", "arange(3)", "arange(4)"): False,
    ("mine.py", "cs.rqa", "cs.ica"): False,
    ("mine.py", "other(6)", "other(7)"): False,
    ("mine.py", "import tools", "import tools, json"): False,
    ("tools.py", "return 8", "return 0"): False,
    ("lab/rates.py", "12", "0"): False,
    ("mine.py", "SCALE = 2", "SCALE = 3"): True,
    ("mine.py", '"] = 1', '"] = 2'): True,
    ("mine.py", "return 5", "return 6"): True,
    ("mine.py", "* RATE", "/ RATE"): True,
    ("tools.py", "+ 7", "+ 8"): True,
    ("late.py", "9", "1"): True,
    ("lab/__init__.py", "10", "1"): True,
    ("lab/rates.py", "11", "1"): True,
    ("lab/base.py", "13", "1"): True,
}
PROGRAM = """
import sys, pathlib
from chaosep.code.meaning import code_of
print(code_of(("mine.py:wanted",), (pathlib.Path(sys.argv[1]),)).digest)
"""


def digest_of(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return call([sys.executable, "-c", PROGRAM, folder], folder.parent)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return digest_of(tmp_path_factory.mktemp("original"), FILES)


@pytest.mark.parametrize(("edit", "matters"), EDITS.items(), ids=str)
def test_only_what_can_be_reached_counts(tmp_path, original, edit, matters):
    file, old, new = edit
    assert old in FILES[file]
    assert (
        digest_of(tmp_path, FILES | {file: FILES[file].replace(old, new)}) != original
    ) == matters


def test_the_library_counts_as_far_as_it_is_called(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    program = PROGRAM.replace("wanted", "other").replace(".digest", ".files")
    files = call([sys.executable, "-c", program, tmp_path], tmp_path.parent)
    assert "recurrence/lines.py" in files
    assert "decomposition" not in files


def test_cached_bytecode_never_hides_an_edit(tmp_path):
    (tmp_path / "mine.py").write_text("from helper import VALUE")
    (tmp_path / "helper.py").write_text("VALUE = 1")
    call([sys.executable, "-m", "compileall", "."], tmp_path)
    rewrite(tmp_path / "helper.py", "VALUE = 2")
    program = "from chaosep.code.loading import load; print(load('mine.py:VALUE'))"
    assert call([sys.executable, "-c", program], tmp_path) == "2\n"


def test_numbas_cache_never_hides_an_edit(tmp_path):
    (tmp_path / "helper.py").write_text("VALUE = 0")
    (tmp_path / "mine.py").write_text(
        "import numba\nfrom helper import VALUE\n@numba.njit(cache=True)\ndef f(): return VALUE"
    )
    program = "from chaosep.code.loading import load; print(load('mine.py:f')())"
    for value in "12":
        rewrite(tmp_path / "helper.py", f"VALUE = {value}")
        assert call([sys.executable, "-c", program], tmp_path).strip() == value
