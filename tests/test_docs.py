import json
import re
import runpy

import jsonschema
import pytest
import yaml
from running import CHAOSEP, ROOT, call

import chaosep as cs
from chaosep.papers.planning import PapersPlan

STUDIES = sorted((ROOT / "config").rglob("*.yaml"))


def test_the_generated_pages_are_current():
    for path, text in runpy.run_path(ROOT / "docs" / "generate.py")["pages"]().items():
        assert (ROOT / path).read_text(encoding="utf-8") == text, f"run `make docs` for {path}"


def as_an_editor_reads(text):
    """Editors follow YAML 1.2, where 1e-4 is a number."""
    return yaml.safe_load(re.sub(r"(?<![\w.])(\d+)e-", r"\1.0e-", text))


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.name)
def test_the_shipped_studies_plan_and_fit_the_schema(path, tmp_path):
    text = path.read_text(encoding="utf-8")
    schema = json.loads((ROOT / "config" / "study.schema.json").read_bytes())
    jsonschema.validate(as_an_editor_reads(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(as_an_editor_reads(text.replace("    kind:", "    knd:")), schema)
    assert PapersPlan(yaml.safe_load(text) | {"results": str(tmp_path)}, []).targets


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/recurrence.md",
        "docs/windows.md",
        "docs/significance.md",
        "docs/networks.md",
        "docs/diagnosis.md",
        "docs/coupling.md",
        "docs/extraction.md",
        "docs/denoising.md",
        "docs/decomposition.md",
        "docs/systems.md",
        "docs/equations.md",
        "docs/lyapunov.md",
        "docs/planes.md",
        "docs/your-data.md",
    ],
)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    assert blocks
    exec("\n".join(blocks), {})


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_study_with_own_code_runs(tmp_path):
    page = (ROOT / "docs" / "own-code.md").read_text(encoding="utf-8")
    for name, language in ("mine.py", "python"), ("study.yaml", "yaml"):
        (tmp_path / name).write_text(re.search(f"```{language}\n(.*?)```", page, re.S)[1])
    call([CHAOSEP, "run", "study.yaml"], tmp_path)
    assert cs.open_point(tmp_path / "results" / "thomas", "radius", damping=0.2).radius > 1
