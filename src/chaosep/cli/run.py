"""`chaosep run`: a study through the workflow that ships with the package."""

import importlib.util
import os
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from chaosep.errors import InputError
from chaosep.study.fingerprints import workflow_root


def run(
    *arguments: Annotated[str, Parameter(name="[STUDY.yaml] [-- SNAKEMAKE OPTIONS]")],
    out: Path | None = None,
    slurm: Annotated[bool, Parameter(negative=())] = False,
) -> None:
    """
    Parameters
    ----------
    arguments
        The study file, or the name of a shipped one such as `quick`.
        What follows `--` goes to Snakemake.
    out
        The results folder, in place of the study's own.
    slurm
        Submit the jobs to SLURM instead of using all cores of this machine.
    """
    count = len(sys.argv) - sys.argv.index("--") - 1 if "--" in sys.argv else 0
    studies, passed = arguments[: len(arguments) - count], list(arguments[len(arguments) - count :])
    if len(studies) > 1:
        raise InputError(
            f"run takes one study, not {len(studies)}; put Snakemake's options after --"
        )

    root = workflow_root()
    command = [sys.executable, "-m", "snakemake"]
    if studies:
        from chaosep.study.reading import read_study

        shipped = {path.stem: path for path in (root / "config").rglob("*.yaml")}
        study = Path(studies[0])
        study = study if study.is_file() else shipped.get(studies[0], study)
        read_study(study)  # Snakemake's own message about broken YAML names no line
        command += ["--configfile", str(study.absolute())]
    if out:
        # Snakemake heeds only its last --config, so ours joins the user's if there is one.
        flags = [k for k, word in enumerate(passed) if word in ("--config", "-C")]
        if flags:
            passed.insert(flags[-1] + 1, f"results={out.absolute()}")
        else:
            command += ["--config", f"results={out.absolute()}"]
    if slurm:
        if not importlib.util.find_spec("snakemake_executor_plugin_slurm"):
            raise InputError(
                "--slurm needs Snakemake's SLURM plugin; install chaosep's extra `slurm`"
            )
        command += ["--profile", str(root / "workflow" / "profiles" / "slurm")]
    elif not {"--profile", "--executor", "-e"} & set(passed):
        command += ["--cores", "all"]
    os.execv(sys.executable, [*command, "--snakefile", str(root / "Snakefile"), *passed])
