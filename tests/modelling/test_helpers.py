import os
import subprocess
import sys
import time
from functools import partial
from itertools import repeat

import pandas as pd
import psutil
import pytest

import gbviz
from gbviz.modelling import helpers, judging
from gbviz.modelling.helpers import Job, offered

OWN_PID = partial(eval, "iter([__import__('os').getpid()])", {})  # can be unpickled anywhere


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(("loss", "learner"), [("squared", "spline"), ("multinomial", "tree")])
def test_a_helpers_fold_is_the_same_to_the_last_digit(mixed, options_for, monkeypatch, loss, learner):
    options = options_for(
        loss, rounds=60, learner=learner, pairs=[("Size", "Age")] if learner == "spline" else 0
    )
    alone = gbviz.fit(mixed, **options)

    def only_waits(job):
        wait_until(lambda: job.result)
        yield

    monkeypatch.setattr(judging, "_workforce", lambda *_: (1, 1))
    monkeypatch.setattr(Job, "rounds", only_waits)
    helped = gbviz.fit(mixed, **options)
    pd.testing.assert_frame_equal(helped.history, alone.history, check_exact=True)
    pd.testing.assert_series_equal(helped.importance(), alone.importance(), check_exact=True)
    pd.testing.assert_frame_equal(helped.effect("Age"), alone.effect("Age"), check_exact=True)


def test_an_endless_job_is_dropped_when_nobody_wants_it():
    endless = [Job(partial(repeat, None)) for _ in range(judging.MOST_HELPERS)]
    with offered(endless, len(endless)):
        wait_until(lambda: not helpers._offers)
    with offered([job := Job(OWN_PID)], 1):
        wait_until(lambda: job.result)
    assert job.result != os.getpid()


def test_a_killed_helper_loses_nothing_and_is_replaced(mixed, options_for, monkeypatch):
    alone = gbviz.fit(mixed, **options_for(rounds=30))
    with offered([job := Job(OWN_PID)], 1):
        wait_until(lambda: job.result)
    psutil.Process(job.result).kill()
    monkeypatch.setattr(judging, "_workforce", lambda *_: (1, 1))
    pd.testing.assert_frame_equal(gbviz.fit(mixed, **options_for(rounds=30)).history, alone.history)
    assert helpers._offers == []

    def is_served():
        with offered([another := Job(OWN_PID)], 1):
            time.sleep(0.2)
        return another.result not in (None, job.result)

    wait_until(is_served)


def test_a_script_needs_no_guard_and_leaves_no_helper_behind(tmp_path):
    (tmp_path / "script.py").write_text(
        "import os, time, functools\n"
        "from gbviz.modelling.helpers import Job, offered\n"
        f"job = Job(functools.partial(eval, {OWN_PID.args[0]!r}, {{}}))\n"
        "with offered([job], 1):\n"
        "    while not job.result: time.sleep(0.01)\n"
        "print(job.result, flush=True)\n"
        "os._exit(1)\n",
        encoding="utf-8",
    )
    pid = int(subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True).stdout)

    def is_gone():
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(is_gone)
