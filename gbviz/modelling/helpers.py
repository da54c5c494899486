"""Processes that play runs on spare cores, where threads would mostly wait for Python's lock.

Nothing waits for a helper. A run that has not come back by its turn is played here, so a helper that is
slow, busy or broken costs no time and changes no result. Unlike a pool's workers, a helper can drop a run
halfway, never imports the user's script, and ends with this process however that ends.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

from gbviz.boosting.threads import one_blas_thread

IDLE_SECONDS = 300  # after which a helper gives its memory back
CHECK_SECONDS = 0.05  # between a helper's questions whether its run is still wanted


@dataclass(eq=False)
class Job[T]:
    """`play` can be pickled. It yields None for each round, and last the result."""

    play: Callable[[], Iterator[T | None]]
    result: T | None = None
    is_begun: bool = False
    is_wanted: bool = True

    def rounds(self) -> Iterator[None]:
        """Plays it here, until either this process or a helper has the result."""
        self.is_begun, run = True, self.play()
        while self.result is None:
            if (result := next(run)) is not None:
                self.result = result
            yield
        self.is_wanted = False


_offers: list[Job[Any]] = []
_helpers: list[threading.Thread] = []
_board = threading.Condition()  # guards both


@contextmanager
def offered(jobs: Sequence[Job[Any]], helpers: int) -> Iterator[None]:
    """This many helpers take the jobs meanwhile, from the last to the first."""
    with _board:
        _helpers[:] = [one for one in _helpers if one.is_alive()]
        while len(_helpers) < helpers:
            _helpers.append(threading.Thread(target=_employ, daemon=True))
            _helpers[-1].start()
        _offers.extend(jobs if helpers else ())
        _board.notify_all()
    try:
        yield
    finally:
        with _board:
            for job in jobs:
                job.is_wanted = False
                if job in _offers:
                    _offers.remove(job)


def _next_offer() -> Job[Any]:
    with _board:
        if not _board.wait_for(lambda: _offers, IDLE_SECONDS):
            raise TimeoutError
        return _offers.pop()


def _employ() -> None:
    """One helper's life, which idleness or any failure ends. A run's own fault shows when played here."""
    with (
        suppress(Exception),
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        ) as helper,
    ):
        assert helper.stdin and helper.stdout
        while True:
            _hand_over(_next_offer(), helper.stdin, helper.stdout)


def _hand_over(job: Job[Any], to_helper: IO[bytes], from_helper: IO[bytes]) -> None:
    if job.is_begun:
        return
    _send(job.play, to_helper)
    while (result := pickle.load(from_helper)) is None:
        _send(is_wanted := job.is_wanted, to_helper)
        if not is_wanted:
            return
    job.result = result


def _help(orders: IO[bytes], answers: IO[bytes]) -> None:
    """One job, on the helper's side."""
    run, asked = pickle.load(orders)(), time.monotonic()
    with one_blas_thread:
        while (result := next(run)) is None:
            if time.monotonic() > asked + CHECK_SECONDS:
                _send(None, answers)
                if not pickle.load(orders):
                    return
                asked = time.monotonic()
    _send(result, answers)


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        while True:
            _help(sys.stdin.buffer, sys.stdout.buffer)
