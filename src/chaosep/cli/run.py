"""`chaosep run`: a study through the workflow that ships with the package."""

import contextlib
import importlib.util
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from chaosep.errors import InputError

Flag = Annotated[bool, Parameter(negative=())]
_AFTER_THE_STAGES = ("summarise", "publish", "plot", "movie", "judge", "report")


def run(
    *arguments: Annotated[str, Parameter(name="[STUDY.yaml] [-- SNAKEMAKE OPTIONS]")],
    out: Path | None = None,
    redo: Annotated[list[str] | None, Parameter(negative=())] = None,
    cores: Annotated[int | None, Parameter(alias="-c")] = None,
    slurm: Flag = False,
    verbose: Annotated[Flag, Parameter(alias="-v")] = False,
) -> None:
    """
    Parameters
    ----------
    arguments
        The study file, or the name of a shipped one such as `quick`.
        What follows `--` goes to Snakemake.
    out
        The results folder, in place of the study's own.
    redo
        Compute this stage again, and all that follows from it.
    cores
        Use so many cores of this machine, in place of all.
    slurm
        Submit the jobs to SLURM instead of using this machine.
    verbose
        Show Snakemake's own output in place of the progress.
    """
    from snakemake.cli import main as snakemake

    from chaosep.cli.progress import watching
    from chaosep.study.fingerprints import workflow_root

    count = len(sys.argv) - sys.argv.index("--") - 1 if "--" in sys.argv else 0
    studies, passed = arguments[: len(arguments) - count], list(arguments[len(arguments) - count :])
    if len(studies) > 1:
        raise InputError(
            f"run takes one study, not {len(studies)}; put Snakemake's options after --"
        )

    root = workflow_root()
    command = ["--configfile", str(_study_file(studies[0], root))] if studies else []
    if out:
        setting = f"results={out.expanduser().absolute().as_uri()}"  # a path would be read as YAML
        command += _join(passed, ("--config", "-C"), [setting])
    if redo:
        command += _join(passed, ("--forcerun", "-R"), list(map(_rule, redo)))
    if slurm:
        if not importlib.util.find_spec("snakemake_executor_plugin_slurm"):
            raise InputError(
                "--slurm needs Snakemake's SLURM plugin; install chaosep's extra `slurm`"
            )
        command += ["--profile", str(root / "workflow" / "profiles" / "slurm")]
    elif not {"--profile", "--executor", "-e"} & set(passed):
        command += ["--cores", str(cores or "all")]
    command += ["--workflow-profile", str(root / "profiles" / "default")]
    with contextlib.nullcontext() if verbose or "--verbose" in passed else watching():
        snakemake([*command, "--snakefile", str(root / "Snakefile"), *passed])


def _study_file(typed: str, root: Path) -> Path:
    from chaosep.study.reading import read_study

    shipped = {path.stem: path for path in (root / "config").rglob("*.yaml")}
    study = Path(typed) if Path(typed).is_file() else shipped.get(typed, Path(typed))
    read_study(study)  # Snakemake's own message about broken YAML names no line
    return study.absolute()


def _join(passed: list[str], flags: tuple[str, str], values: list[str]) -> list[str]:
    """Snakemake heeds only the last use of a flag, so our values join the user's, if any."""
    places = [k for k, word in enumerate(passed) if word in flags]
    if not places:
        return [flags[0], *values]
    passed[places[-1] + 1 : places[-1] + 1] = values
    return []


def _rule(stage: str) -> str:
    from chaosep.parameters import suggestion
    from chaosep.study.stages import STAGES

    rules = [*STAGES, *_AFTER_THE_STAGES]
    if stage not in rules:
        raise InputError(
            f"--redo: there is no stage '{stage}'; {suggestion(stage, rules)} "
            f"Stages: {', '.join(rules)}. Your own functions are the stage 'measure'"
        )
    return stage
