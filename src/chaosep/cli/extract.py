"""`chaosep extract`."""

from typing import Any

import chaosep as cs
from chaosep.cli.analysis import NO_OUTPUTS, Analysis, File
from chaosep.cli.arguments import with_options
from chaosep.cli.outputs import Outputs, wide_table
from chaosep.extraction.options import ExtractOptions
from chaosep.io.options import ReadOptions

_MOST_DRAWN = 6


@with_options(Method=[ExtractOptions], Reading=[ReadOptions])
def extract(file: File, /, *, outputs: Outputs = NO_OUTPUTS, **options: Any) -> None:
    analysis = Analysis(file, outputs, options, ExtractOptions)
    with analysis.naming_the_file():
        result = cs.extract(analysis.data, **analysis.options)
    words = result.attrs["summary"]
    numbers = result[[name for name, each in result.items() if each.dims == ("component",)]]
    outputs.deliver(
        analysis.recorded(result),
        analysis.summary(words),
        numbers.assign(components=result.sizes["component"], summary=words),
        lambda: wide_table(result["sources"], "source "),
        lambda: cs.plots.extraction(result, _MOST_DRAWN),
    )
