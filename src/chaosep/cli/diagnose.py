"""`chaosep diagnose`."""

from typing import Any

import chaosep as cs
from chaosep.cli.analysis import NO_OUTPUTS, Analysis, File
from chaosep.cli.arguments import with_options
from chaosep.cli.outputs import Outputs
from chaosep.diagnosis.options import DiagnoseOptions
from chaosep.diagnosis.variables import DIAGNOSIS
from chaosep.io.options import ReadOptions


@with_options(Method=[DiagnoseOptions], Reading=[ReadOptions])
def diagnose(file: File, /, *, outputs: Outputs = NO_OUTPUTS, **options: Any) -> None:
    analysis = Analysis(file, outputs, options, DiagnoseOptions)
    with analysis.naming_the_file():
        result = cs.diagnose(analysis.data, **analysis.options)
    words, numbers = result.attrs["summary"], result[list(DIAGNOSIS)]
    is_trajectory = analysis.data.size > len(analysis.data)
    outputs.deliver(
        analysis.recorded(result),
        analysis.summary(words, *["To diagnose one column alone, give --column."] * is_trajectory),
        numbers.assign(summary=words),
        lambda: numbers.expand_dims("row").to_dataframe(),
        lambda: cs.plots.diagnosis(result),
    )
