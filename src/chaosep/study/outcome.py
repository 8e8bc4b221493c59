"""What a run says at its end: the main numbers, the failures, and where to look."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chaosep.study.planning import Plan


def outcome(plan: "Plan") -> str:
    root = plan.results.root
    lines, failures = [], []
    for name in plan.sweeps:
        if not ((root / name / "summary.nc").exists() and (remarks := plan.remarks(name))):
            continue
        count, numbers = remarks["points"], remarks["numbers"]
        lines.append(f"{name}: {count:,} points; medians and ranges" if count > 1 else f"{name}:")
        widths = [max((len(row[k]) for row in numbers), default=0) for k in (0, 2)]
        lines += [f"  {a:{widths[0]}}  {value:{widths[1]}}  {words}" for a, words, value in numbers]
        lines += [f"  Note: {note}" for note in remarks["notes"]]
        if remarks["failed"]:
            table = root / name / "points.csv"
            failures.append(f"{name}: {remarks['failed']} of {count} points failed; see {table}")
            failures += [f"  {each}" for each in remarks["failures"]]
    verdicts = [
        f"{root / file}: {receipt.remarks['verdicts']}"
        for file in plan.targets
        if file.endswith("claims.csv") and (receipt := plan.results.receipt(file))
    ]
    shown = {file.rpartition("/")[0]: file for file in plan.targets if file.endswith("summary.nc")}
    shown |= {
        file.rpartition("/")[0]: file for file in plan.targets if file.endswith("report.html")
    }
    places = [f"  {root / file}" for file in shown.values() if (root / file).exists()]
    return "\n".join(
        [*lines, *verdicts, *failures, *["The results are in"] * bool(places), *places]
    )
