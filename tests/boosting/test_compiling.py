import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gbviz
from gbviz.boosting import compiling

# Three files of kernels and two of constants, each used by the one before.
FILES = {
    "__init__": "",
    "top": "from .middle import middle\n@kernel\ndef top():\n    return below()\n"
    "@kernel\ndef below():\n    return middle()\n",
    "middle": "from .leaf import leaf\nfrom . import sizes\n"
    "@inlined\ndef middle():\n    return leaf() + sizes.TENS\n",
    "leaf": "from .constants import HUNDREDS\n@kernel\ndef leaf():\n    return 1 + HUNDREDS[0]\n",
    "sizes": "TENS = 10\n",
    "constants": "HUNDREDS = (100, 0)\nUNUSED = 0\n",
}


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "toy"
    folder.mkdir()
    (folder / "compiling.py").write_bytes(Path(compiling.__file__).read_bytes())
    for name, text in FILES.items():
        (folder / f"{name}.py").write_text("from .compiling import inlined, kernel\n" + text)
    return folder


def run(package, **variables):
    """The top kernel's result in a new process, and whether it came from the cache."""
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | variables
    code = "from toy.top import top; print(top(), len(top.stats.cache_hits))"
    said = subprocess.check_output([sys.executable, "-B", "-c", code], cwd=package.parent, env=env)
    result, hits = map(int, said.split())
    return result, bool(hits)


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_an_edit_reaches_every_caller_and_nothing_else_recompiles(package):
    assert run(package) == (111, False)
    edit(package / "constants.py", "UNUSED = 0", "UNUSED = 1")
    assert run(package) == (111, True)
    edit(package / "leaf.py", "return 1", "return 2")
    assert run(package) == (112, False)
    edit(package / "sizes.py", "10", "20")
    assert run(package) == (122, False)
    edit(package / "constants.py", "100", "200")
    assert run(package) == (222, False)


def test_kernels_run_with_nowhere_to_cache_them(package):
    # Not even root can make a folder where a file is.
    (blocked := package / "__pycache__").touch()
    assert run(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (111, False)
    assert not list(package.parent.rglob("*.nbi"))


def test_an_interrupted_fit_raises_the_interrupt(mixed, options_for):
    gbviz.fit(mixed, **options_for(learner="tree", rounds=2))
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        for delay in range(10):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.05 + delay / 300)
                gbviz.fit(mixed, **options_for(learner="tree", depth=6, rounds=10_000, validation=0))
    finally:
        signal.signal(signal.SIGVTALRM, before)
