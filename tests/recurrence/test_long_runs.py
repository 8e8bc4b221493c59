import os
import pty
import signal
import subprocess
import sys

import pytest

PROGRAM = """
import numpy as np, chaosep as cs
cs.rqa(np.random.default_rng(0).normal(size=3_000_000), embedding=3, delay=1, threshold=0.1)
"""


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_long_run_shows_progress_and_stops_on_ctrl_c(threads):
    reader, terminal = pty.openpty()
    environment = os.environ | {"NUMBA_NUM_THREADS": threads, "TERM": "xterm"}
    program = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + PROGRAM
    with subprocess.Popen(
        [sys.executable, "-c", program], stderr=terminal, env=environment
    ) as process:
        os.close(terminal)
        try:
            shown = b""
            while shown.count(b"Counting lines") < 5:
                shown += os.read(reader, 1000)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=120) == -signal.SIGINT  # the whole run takes many minutes
        finally:
            process.kill()
            os.close(reader)
