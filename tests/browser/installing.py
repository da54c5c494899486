"""Slow, and needs a package index, so `make test-install` runs it and `make test` does not."""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from tests.browser.driver import Server

ROOT = Path(__file__).parents[2]
PYTHON = os.environ.get("INSTALL_PYTHON", sys.executable)
UV = [sys.executable, "-m", "uv", "--quiet"]
INTEL_MAC = "x86_64-apple-darwin"
# Root may write anywhere until it gives up that right.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.getuid() == 0 else []


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def resolved(system, python, *options):
    command = [*UV, "pip", "compile", ROOT / "requirements.txt", "--no-header", "--no-annotate", *options]
    return run(*command, "--python-platform", system, "--python-version", python).split()


def do_the_main_job(visit, server):
    visitor = visit(url=server.url)
    visitor.page.emulate_media(color_scheme="dark")
    visitor.reload().choose("Table", "Titanic").press("Next round")
    assert "Round 1: the model put the chance of “Survived”" in visitor.text
    assert visitor.player.evaluate("root => getComputedStyle(root).backgroundColor") == "rgb(17, 21, 28)"
    visitor.upload("mine.csv", b"Width;Height\n" + b"".join(b"%d,5;%d\n" % (k, k % 9) for k in range(30)))
    assert b"Height</title>" in visitor.open("Share").download("Download replay")
    visitor.page.close()
    assert "Traceback" not in server.output()


def test_a_wheel_works_with_the_install_and_the_home_read_only(visit, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT)
    run(PYTHON, "-m", "venv", tmp_path / "env")
    run(tmp_path / "env/bin/pip", "install", "-q", *tmp_path.glob("*.whl"))
    command = [*AS_A_USER, tmp_path / "env/bin/gbviz", "--no-browser", "--port"]
    env = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    run("chmod", "-R", "a-w", tmp_path)
    try:
        with Server(command=command, cwd=tmp_path, env=env) as server:
            do_the_main_job(visit, server)
    finally:
        run("chmod", "-R", "u+w", tmp_path)
    assert not list(tmp_path.rglob("*.nbi"))


def test_an_install_from_git_works(visit, tmp_path):
    run(PYTHON, "-m", "venv", tmp_path / "env")
    run(tmp_path / "env/bin/pip", "install", "-q", f"git+{ROOT.as_uri()}")
    with Server(command=[tmp_path / "env/bin/gbviz", "--no-browser", "--port"], cwd=tmp_path) as server:
        do_the_main_job(visit, server)
    assert list(tmp_path.rglob("*.nbi"))


@pytest.mark.parametrize(
    ("system", "python"),
    [
        *product(
            ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "x86_64-manylinux_2_28"], ["3.14", "3.15"]
        ),
        (INTEL_MAC, "3.14"),
    ],
)
def test_the_newest_requirements_have_wheels(system, python):
    """pip takes the newest version even if it must be built, so asking for wheels must change nothing."""
    newest = resolved(system, python)
    assert any(pin.startswith("llvmlite==") for pin in newest)
    assert resolved(system, python, "--only-binary", ":all:") == newest


def test_the_kernels_work_on_the_versions_that_an_intel_mac_gets(tmp_path):
    python = tmp_path / "env/bin/python"
    run(*UV, "venv", "--python", sys.executable, tmp_path / "env")
    run(*UV, "pip", "install", "--python", python, *resolved(INTEL_MAC, "3.14"), "pytest", "scikit-learn")
    tests = ["tests/boosting", "tests/modelling/test_training.py", "tests/present/test_narration.py"]
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    subprocess.run([python, "-m", "pytest", "-q", *tests], check=True, cwd=ROOT, env=env)
