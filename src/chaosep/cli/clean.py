"""`chaosep clean`."""

import re
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from chaosep.errors import InputError

_NAME = re.compile(r"\.?(?P<job>(.*_)?[0-9a-f]{20,36})\.(nc|json|passed|log|tsv)(\.\w+\.partial)?")


def clean(
    results: Path = Path("results"),
    /,
    *,
    dry_run: Annotated[bool, Parameter(alias="-n", negative=())] = False,
) -> None:
    """
    Parameters
    ----------
    results
        The results folder.
    dry_run
        Only say what would go.
    """
    from chaosep.study.ownership import presumed_files
    from chaosep.study.places import stored_places
    from chaosep.study.receipts import Results

    folder = Results(results)
    if not folder.store.is_dir():
        raise InputError(f"{results} is no results folder: it has no store")
    lock = None if dry_run else folder.lock()
    experiments = [
        each
        for each in results.iterdir()
        if (each / "summary.nc").exists() or (each / "points.csv").exists()
        if (each / ".receipts").is_dir() or presumed_files(each)
    ]
    used = {Path(file).stem for each in experiments for file in stored_places(each)}
    unused = [
        path
        for kind in ("store", "logs", "benchmarks")
        for path in results.glob(f"{kind}/*/*")
        if (ours := _NAME.fullmatch(path.name)) and (ours["job"] not in used or path.name[0] == ".")
    ]
    unused += folder.checkpoints.glob("*/*")
    megabytes = sum(path.lstat().st_size for path in unused) / 1e6
    count = sum(path.suffix == ".nc" for path in unused)
    if lock:
        for path in unused:
            path.unlink()
        lock.release()
    verb = "Would remove" if dry_run else "Removed"
    print(f"{verb} {count:,} stored files ({megabytes:,.1f} MB); {len(used):,} are in use.")
