"""`chaosep simulate`: a built-in system into a file."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import chaosep as cs
from chaosep.cli.arguments import given, with_options
from chaosep.cli.outputs import Outputs, wide_table
from chaosep.errors import InputError
from chaosep.parameters import suggestion
from chaosep.systems.catalogue import SYSTEMS
from chaosep.systems.options import SimulateOptions

_SAMPLES, _SAMPLES_OF_A_PLANE = 2000, 100


@with_options(Sampling=[SimulateOptions], Parameters=list(SYSTEMS.values()))
def simulate(
    system: Annotated[str, Parameter(help=f"One of {', '.join(f'`{kind}`' for kind in SYSTEMS)}.")],
    /,
    *,
    output: Annotated[
        Path,
        Parameter(alias="-o", help="The .nc or .csv file to write; for a plane also .gif or .mp4."),
    ],
    force: Annotated[bool, Parameter(negative=(), help="Replace it if it exists.")] = False,
    **options: Any,
) -> None:
    kinds = {kind.replace("_", ""): model for kind, model in SYSTEMS.items()}
    name = system.lower().replace("_", "").replace("-", "").replace("ö", "o").replace("é", "e")
    if name not in kinds:
        raise InputError(f"there is no system '{system}'; {suggestion(system, SYSTEMS)}")
    chosen = kinds[name](**given(options, *SYSTEMS.values()))
    own = given(options, SimulateOptions)
    is_plane = len(getattr(chosen, "shape", ())) == 2
    trial: dict[str, Any] = {"duration": 1} | own
    interval = SimulateOptions(**trial).timing(chosen)[0]
    own.setdefault("duration", (_SAMPLES_OF_A_PLANE if is_plane else _SAMPLES) * interval)
    samples = SimulateOptions(**own).timing(chosen)[2]
    is_movie = output.suffix.lower() in (".gif", ".mp4")
    if is_movie and output.exists() and not force:
        raise InputError(f"{output} exists; give --force to replace it")
    if not is_movie:
        Outputs(output=output, force=force).check()
    if (is_movie or output.suffix.lower() == ".csv") and is_movie != is_plane:
        raise InputError(
            f"{output}: a plane can be saved as a movie, and all else as a table; use .nc"
        )

    from chaosep.io.netcdf import save_chunks
    from chaosep.io.tables import save_csv
    from chaosep.labelled import main_variable, without_phases
    from chaosep.work import working

    if is_movie:
        cs.plots.movie(cs.simulate(chosen, **own), output)
    elif output.suffix.lower() == ".csv":
        result = cs.simulate(chosen, **own)
        if len(without_phases(result)) == 1:
            save_csv(wide_table(main_variable(result)), output)
        else:
            cs.save(result, output)
    else:
        with working("Simulating", samples, 1e-7 * samples * chosen.size) as work:

            def counted(chunk: Any) -> Any:
                work.done(chunk.sizes["time"])
                return chunk

            save_chunks(map(counted, cs.simulate_chunks(chosen, **own)), output)
    print(f"Wrote {samples:,} samples of {chosen!r} at the interval {interval:g} to {output}.")
