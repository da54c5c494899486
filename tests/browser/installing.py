"""Slow, and needs a package index, so `make test-install` runs it and `make test` does not."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.browser.driver import Server

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_gbviz_does_the_main_job(visit, tmp_path, route):
    package = f"git+{ROOT.as_uri()}"
    if route == "wheel":
        subprocess.run(
            [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True
        )
        [package] = tmp_path.glob("*.whl")
    subprocess.run(
        [os.environ.get("INSTALL_PYTHON", sys.executable), "-m", "venv", tmp_path / "env"], check=True
    )
    subprocess.run([tmp_path / "env/bin/pip", "install", "-q", package], check=True)
    with Server(command=[tmp_path / "env/bin/gbviz", "--no-browser", "--port"], cwd=tmp_path) as server:
        visitor = visit(url=server.url, color_scheme="dark").choose("Table", "Titanic").press("Next round")
        assert "Round 1: the model put the chance of “Survived”" in visitor.text
        assert visitor.player.evaluate("root => getComputedStyle(root).backgroundColor") == "rgb(17, 21, 28)"
        visitor.upload("mine.csv", b"Width;Height\n" + b"".join(b"%d,5;%d\n" % (k, k % 9) for k in range(30)))
        assert b"Boosting Height" in visitor.open("Share").download("Download replay")
        visitor.page.close()
        assert "Traceback" not in server.output()
