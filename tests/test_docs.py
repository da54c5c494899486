import re
import shutil
from pathlib import Path

import pytest

from gbviz import limits
from gbviz.boosting.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    text, scope = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, scope)
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (page.parent / link).exists()] == []


def test_the_docs_have_todays_settings_and_limits():
    api, stated = ((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("api.md", "limits.md"))
    for name, default in vars(Settings()).items():
        assert name == "loss" or f"| `{name}` | `{default!r}` |".replace("'", '"') in api
    for name, limit in vars(limits).items():
        assert not name.isupper() or (f"{limit // 2**20:,} MB" if "BYTES" in name else f"{limit:,}") in stated
