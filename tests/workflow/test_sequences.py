import runpy
from pathlib import Path

import pytest

Life = runpy.run_path(Path(__file__).with_name("sequences.py"))["Life"]


@pytest.fixture(scope="module")
def references(tmp_path_factory):
    return tmp_path_factory.mktemp("references")


@pytest.mark.parametrize("seed", range(4))
def test_after_any_history_a_folder_is_that_of_a_run_from_nothing(seed, tmp_path, references):
    Life(seed, tmp_path, references).play(rounds=3)
