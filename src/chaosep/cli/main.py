"""The `chaosep` command."""

import sys

from cyclopts import App, CycloptsError

from chaosep.cli.run import run
from chaosep.errors import ChaosepError, InputError

app = App(name="chaosep", help="Find the structure in chaotic data.")
app.command(run)


def main() -> None:
    """Bad input ends with status 2, and other expected failures with 1; neither has a traceback."""
    try:
        app(exit_on_error=False)
    except CycloptsError:
        sys.exit(2)
    except ChaosepError as error:
        print(f"chaosep: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
