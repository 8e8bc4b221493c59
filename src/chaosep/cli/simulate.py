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

_SAMPLES = 2000


@with_options(Sampling=[SimulateOptions], Parameters=list(SYSTEMS.values()))
def simulate(
    system: Annotated[str, Parameter(help=f"One of {', '.join(f'`{kind}`' for kind in SYSTEMS)}.")],
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o", help="The .nc or .csv file to write.")],
    force: Annotated[bool, Parameter(negative=(), help="Replace it if it exists.")] = False,
    **options: Any,
) -> None:
    kinds = {kind.replace("_", ""): model for kind, model in SYSTEMS.items()}
    name = system.lower().replace("_", "").replace("-", "").replace("ö", "o").replace("é", "e")
    if name not in kinds:
        raise InputError(f"there is no system '{system}'; {suggestion(system, SYSTEMS)}")
    chosen = kinds[name](**given(options, *SYSTEMS.values()))
    own = given(options, SimulateOptions)
    trial: dict[str, Any] = {"duration": 1} | own
    interval = SimulateOptions(**trial).timing(chosen)[0]
    own.setdefault("duration", _SAMPLES * interval)
    samples = SimulateOptions(**own).timing(chosen)[2]
    Outputs(output=output, force=force).check()

    from chaosep.io.netcdf import save_chunks
    from chaosep.io.tables import save_csv
    from chaosep.labelled import main_variable
    from chaosep.work import working

    if output.suffix.lower() == ".csv":
        save_csv(wide_table(main_variable(cs.simulate(chosen, **own))), output)
    else:
        with working("Simulating", samples, 1e-7 * samples * chosen.size) as work:

            def counted(chunk: Any) -> Any:
                work.done(chunk.sizes["time"])
                return chunk

            save_chunks(map(counted, cs.simulate_chunks(chosen, **own)), output)
    print(f"Wrote {samples:,} samples of {chosen!r} at the interval {interval:g} to {output}.")
