"""The live runs. Each is fitted in the background, so the page can draw whatever there is so far."""

import gc
import threading
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from gbviz.analysis.advice import STRONG_LEARNERS, rival_settings
from gbviz.analysis.run import Run
from gbviz.examples.toys import TOYS
from gbviz.modelling.saved_work import MOST_PINS
from gbviz.modelling.spec import Setup
from gbviz.player.effect_tiles import SETTLED_BY
from gbviz.ui import cache
from gbviz.ui.place import RESULT_VIEWS, Place
from gbviz.ui.state import State
from gbviz.ui.table import completed, table_of

FIRST_WAIT_SECONDS = 0.8  # for the round on screen
SETTLING_SECONDS = 0.025  # for enough rounds that the axes stay as they are when the rest arrive
NEARLY_ALL = 0.8  # of the rounds: from there on, fitting the rest saves drawing twice
PICTURE_SECONDS = 0.08  # for the page to start on the first picture, and again for the browser to show it
SLICE_SECONDS = 0.005
POLL_SECONDS = 0.3
REDRAW_SECONDS = (0.5, 4.0)  # while rounds are arriving: soon at first, then less and less often
RIVALS_UP_TO = 1_000_000  # rows × inputs × outputs


class _Worker:
    """Fits a run in short slices, and gives way to the page between them."""

    def __init__(self, run: Run) -> None:
        self.run, self.started = run, time.monotonic()
        self.error: Exception | None = None
        self.drawable, self.dropped = threading.Event(), threading.Event()
        self.drawings: list[threading.Event] = []  # each is set when the page has finished one

    def start(self, first_round: int | None) -> None:
        threading.Thread(target=self.work, args=[first_round], daemon=True).start()

    def work(self, first_round: int | None) -> None:
        try:
            if first_round is not None:
                planned = self.run.planned_rounds
                self._reach(
                    planned if first_round > NEARLY_ALL * planned else first_round, FIRST_WAIT_SECONDS
                )
                self._reach(SETTLED_BY, SETTLING_SECONDS)
                if self.run.played and planned <= SETTLED_BY:  # so short a run need not be drawn twice
                    self.run.judge(SETTLING_SECONDS)
                self.drawable.set()
                self.dropped.wait(PICTURE_SECONDS)
                self._give_way()
                self.dropped.wait(PICTURE_SECONDS)
            if not self.dropped.is_set():
                gc.collect()  # the run that this one replaces
            while not self.dropped.is_set() and not self.run.judge(SLICE_SECONDS):
                self._give_way()
        except Exception as error:
            self.error = error
        finally:
            self.run.abandon()
            self.drawable.set()

    def _give_way(self) -> None:
        while self.drawings:
            self.drawings.pop().wait()

    def _reach(self, m: int, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while len(self.run.moves) < m and time.monotonic() < deadline and not self.dropped.is_set():
            if self.run.advance(SLICE_SECONDS, m):
                return


class _Fit:
    """Its worker stops when the cache lets go of it."""

    def __init__(self, run: Run, first_round: int | None) -> None:
        self.run, self.worker = run, _Worker(run)
        weakref.finalize(self, self.worker.dropped.set)
        self.worker.start(first_round)


def _first_round(place: Place) -> int | None:
    """How far a new run must get before there is anything to draw. None is all the way, folds included."""
    return None if place.view in RESULT_VIEWS else max(place.round, 1)


def _key(setup: Setup) -> object:
    """Equal for Setups that give the same run."""
    return setup.file, setup.spec.reading, completed(setup).spec.fit_options()


def _fit_of(setup: Setup) -> _Fit:
    def start() -> _Fit:
        spec, example = completed(setup).spec, setup.file.example
        toy = TOYS.get(example.name) if example else None
        truth = toy.truth if toy and spec.target == "y" and not spec.reading else None
        reading = table_of(setup).reading
        return _Fit(Run(reading.table, spec.fit_options(), truth, reading.rows), _first_round(state.place))

    state: State = st.session_state["state"]
    return cache.remember("runs", _key(setup), start, MOST_PINS + 3)


def run_of(setup: Setup) -> Run:
    """The run, however far it has got."""
    fit = _fit_of(setup)
    if fit.worker.error:
        raise fit.worker.error
    return fit.run


def wait_for(setups: Sequence[Setup]) -> None:
    """Gives new runs a moment to get as far as the visitor is looking."""
    for worker in [_fit_of(setup).worker for setup in setups]:
        worker.drawable.wait(max(worker.started + FIRST_WAIT_SECONDS - time.monotonic(), 0))


@contextmanager
def held_back() -> Iterator[None]:
    """The visitor's fits wait meanwhile. Beside one, each NumPy call would queue for Python's lock."""
    drawn = threading.Event()
    for fit in cache.kept("runs"):
        if not (fit.run.judged or fit.worker.error):
            fit.worker.drawings.append(drawn)
    try:
        yield
    finally:
        drawn.set()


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
    age, (soonest, latest) = drawn_at - fits[0].worker.started, REDRAW_SECONDS
    is_behind = not runs[0].played and time.monotonic() > drawn_at + min(soonest + age / 2, latest)
    if _stages(runs) != drawn or is_behind or any(fit.worker.error for fit in fits):
        st.rerun()
    run = next(run for run, (_, judged) in zip(runs, drawn, strict=True) if not judged)
    if run.played:
        text = f"Testing: {run.share_judged:.0%}"
    else:
        text = f"Fitting round {run.model.last_round:,} of {run.model.settings.rounds:,}"
    if run is not runs[0]:
        text = f"Another run. {text}"
    st.html(f'<div class="gb-fitting">{text}</div>', width="content")
