"""A job: what it reads, writes and needs. The run writes this down as an order for its script."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chaosep.code.meaning import Code
from chaosep.study.fingerprints import digest
from chaosep.study.receipts import Results


@dataclass
class Job:
    rule: str
    name: str  # its wildcards
    experiment: str
    serves: str  # in words
    inputs: dict[str, list[str]]
    outputs: list[str]
    code: Code
    details: Any
    context: Any = None  # further details that do not shape its outputs, such as where files lie
    points: int = 1
    seconds: float = 1
    megabytes: float = 0
    threads: int = 1
    is_due: bool = True

    @property
    def input_files(self) -> list[str]:
        return [file for files in self.inputs.values() for file in files]

    def key(self, results: Results) -> str:
        """Of the files that it writes outside the store."""
        read = [(receipt := results.receipt(file)) and receipt.sha256 for file in self.input_files]
        return digest([self.rule, self.code.digest, self.details, read])

    def write_order(self, results: Results, run: dict[str, Any]) -> None:
        """The first line is all that Snakemake needs on a cluster node."""
        header = {
            name: value
            for name, value in vars(self).items()
            if name not in ("code", "details", "context")
        }
        lines = json.dumps(header), json.dumps([vars(self.code), self.details, self.context, run])
        path = order_path(results, self.rule, self.name)
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(lines), encoding="utf-8")


def order_path(results: Results, rule: str, name: str) -> Path:
    return results.run / rule / f"{name or rule}.order"
