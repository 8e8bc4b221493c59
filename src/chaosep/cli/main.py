"""The `chaosep` command."""

import gc
import importlib.metadata
import re
import sys

from cyclopts import App, CycloptsError

from chaosep.errors import ChaosepError, InputError

# Each command's module, what it does, and an example.
_COMMANDS = {
    "ica": (
        "separate",
        "Find the independent components of a field or of several channels.",
        "sst.nc --anomalies --components 5 -o modes.nc --plot modes.png",
    ),
    "rqa": (
        "rqa",
        "Quantify the recurrences of each column, in one file or in a cohort of files. "
        "A list such as 1,2,4 runs each of its values.",
        "trace.csv --column voltage --window 2000 --plot windows.png",
    ),
    "diagnose": (
        "diagnose",
        "Say whether a recording is chaotic, with its Lyapunov exponent and dimension.",
        "trace.csv --column voltage --plot evidence.png",
    ),
    "coupling": (
        "coupling",
        "Test whether two series are coupled, at which lag and in which direction.",
        "pair.csv --column heart --column breath --plot profile.png",
    ),
    "extract": (
        "extract",
        "Find the deterministic source hidden in several channels, and test it.",
        "sensors.mat --components 2 -o sources.csv",
    ),
    "denoise": (
        "denoise",
        "Clean each column by the shape of its attractor.",
        "trace.csv -o clean.csv --plot before_after.png",
    ),
    "simulate": (
        "simulate",
        "Simulate a built-in system; for 2,000 samples, unless given a duration.",
        "lorenz --rho 35 --duration 100 -o lorenz.nc",
    ),
    "run": ("run", "Run a study; without one, reproduce both papers.", "study.yaml -- --dry-run"),
    "clean": ("clean", "Remove the stored results that no experiment's folder uses.", "results"),
    "export": (
        "export",
        "Copy one experiment so that it opens anywhere.",
        "results/holes to_share",
    ),
}
_EXAMPLES = {name: f"chaosep {name} {example}" for name, (*_, example) in _COMMANDS.items()}
_HELP = "\n".join(["Find the structure in chaotic data.\n\n```", *_EXAMPLES.values(), "```"])
# The library's messages name options as Python spells them.
_ADVICE = re.compile(
    r"\b(give|as) (variable|time|channels|delimiter|decimal|day_first|uneven|embedding"
    r"|header_row|skip_rows|missing|gaps|start|column)\b"
)
_PERIOD = re.compile(r"\d+(\.\d+)?[A-Za-z]*")

app = App(name="chaosep", help=_HELP, version=lambda: importlib.metadata.version("chaosep"))
for name, (module, purpose, _) in _COMMANDS.items():  # imported only when they are used
    words = f"{purpose}\n\nExample: `{_EXAMPLES[name]}`"
    app.command(f"chaosep.cli.{module}:{name}", name=name, help=words)
app.register_install_completion_command()


def _with_values(words: list[str]) -> list[str]:
    """`--anomalies` may stand alone, or before a period."""
    follows = [*words[1:], ""]
    return [
        f"{word}=true" if word == "--anomalies" and not _PERIOD.fullmatch(following) else word
        for word, following in zip(words, follows, strict=False)
    ]


def main() -> None:
    """Bad input ends with status 2, and other expected failures with 1; none has a traceback."""
    gc.set_threshold(1_000_000)  # imports make many objects and no garbage
    for stream in sys.stdout, sys.stderr:  # the code page of a file or pipe may lack a symbol
        getattr(stream, "reconfigure", lambda **_: None)(errors="replace")
    try:
        app(_with_values(sys.argv[1:]), exit_on_error=False)
    except CycloptsError:
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except (ChaosepError, OSError, MemoryError) as error:
        message = _ADVICE.sub(
            lambda match: f"{match[1]} --{match[2].replace('_', '-')}", str(error)
        )
        print(f"chaosep: {message or 'the memory ran out'}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError | OSError) else 1)
    finally:
        gc.freeze()  # spares the exit a search through all of them
