"""The live runs. Each is fitted in the background, so the page can draw whatever there is so far."""

import threading
import time
import weakref
from collections.abc import Sequence

import streamlit as st

from gbviz.analysis.advice import STRONG_LEARNERS, rival_settings
from gbviz.analysis.run import Run
from gbviz.examples.toys import TOYS
from gbviz.modelling.saved_work import MOST_PINS
from gbviz.modelling.spec import Setup
from gbviz.ui import cache
from gbviz.ui.state import State
from gbviz.ui.table import completed, table_of

FIRST_WAIT_SECONDS = 0.3  # so a quick fit is drawn once, complete
SLICE_SECONDS = 0.1
POLL_SECONDS = 0.3
REDRAW_SECONDS = 2.0  # while rounds are still arriving
RIVALS_UP_TO = 1_000_000  # rows × inputs × outputs


class _Fit:
    """Its thread stops when the cache lets go of it."""

    def __init__(self, run: Run) -> None:
        self.run, self.errors = run, list[Exception]()
        dropped, drawable = threading.Event(), threading.Event()
        weakref.finalize(self, dropped.set)
        threading.Thread(target=_work, args=(run, dropped, drawable, self.errors), daemon=True).start()
        drawable.wait(FIRST_WAIT_SECONDS)


def _work(run: Run, dropped: threading.Event, drawable: threading.Event, errors: list[Exception]) -> None:
    try:
        started = time.monotonic()
        while not dropped.is_set() and not run.advance(SLICE_SECONDS):
            pass
        if (time.monotonic() - started) * (1 + len(run.data.folds)) > FIRST_WAIT_SECONDS:
            drawable.set()  # the folds will not be ready in time
        while not dropped.is_set() and not run.judge(SLICE_SECONDS):
            pass
    except Exception as error:
        errors.append(error)
    finally:
        drawable.set()


def _key(setup: Setup) -> object:
    """Equal for Setups that give the same run."""
    return setup.file, setup.spec.reading, completed(setup).spec.fit_options()


def _fit_of(setup: Setup) -> _Fit:
    def start() -> _Fit:
        spec, example = completed(setup).spec, setup.file.example
        toy = TOYS.get(example.name) if example else None
        truth = toy.truth if toy and spec.target == "y" and not spec.reading else None
        return _Fit(Run(table_of(setup).frame, spec.fit_options(), truth))

    return cache.remember("runs", _key(setup), start, MOST_PINS + 3)


def run_of(setup: Setup) -> Run:
    """The run, however far it has got."""
    fit = _fit_of(setup)
    if fit.errors:
        raise fit.errors[0]
    return fit.run


def rivals_of(setup: Setup, run: Run) -> list[Setup]:
    """The other learners to try for Judge's advice."""
    if not run.judged or run.problem.x.size * len(run.problem.y) > RIVALS_UP_TO:
        return []
    return [Setup(setup.file, setup.spec.with_settings(**changes)) for changes in rival_settings(run)]


def forget_other_runs(state: State) -> None:
    """Judge's rivals stay once they are finished, but are not fitted behind another view."""
    in_use = [_key(setup) for setup in (state.setup, *state.pins)]
    rivals = [
        _key(Setup(state.setup.file, state.spec.with_settings(learner=name))) for name in STRONG_LEARNERS
    ]
    is_judging = state.place.view == "Judge"
    cache.keep_only(
        "runs", lambda key, fit: key in in_use or (key in rivals and (is_judging or fit.run.judged))
    )


def follow(setups: Sequence[Setup]) -> None:
    """Says how the fits are going, and draws the page again when there is more to show."""
    runs = [run_of(setup) for setup in setups]
    if not all(run.judged for run in runs):
        _poll(setups, _stages(runs), time.monotonic())


def _stages(runs: Sequence[Run]) -> list[tuple[bool, bool]]:
    return [(run.played, run.judged) for run in runs]


@st.fragment(run_every=POLL_SECONDS)
def _poll(setups: Sequence[Setup], drawn: list[tuple[bool, bool]], drawn_at: float) -> None:
    fits = [_fit_of(setup) for setup in setups]
    runs = [fit.run for fit in fits]
    is_behind = not runs[0].played and time.monotonic() > drawn_at + REDRAW_SECONDS
    if _stages(runs) != drawn or is_behind or any(fit.errors for fit in fits):
        st.rerun()
    run = next(run for run, (_, judged) in zip(runs, drawn, strict=True) if not judged)
    if run.played:
        text = f"Testing: {run.share_judged:.0%}"
    else:
        text = f"Fitting round {run.model.last_round:,} of {run.model.settings.rounds:,}"
    st.html(f'<div class="gb-fitting">{text}</div>', width="content")
