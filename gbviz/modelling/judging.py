"""The folds' runs and the rest of the watched one, side by side and in short slices."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, partial

from threadpoolctl import ThreadpoolController

from gbviz.boosting.problem import Problem

THREADS_FROM = 30_000  # rows × inputs × outputs; in smaller runs, threads mostly wait for Python's lock
ROUNDS_A_SLICE = 25


@dataclass(eq=False)
class _Work:
    rounds: Iterator[object]
    done: int = 0
    goal: int = 0
    finished: bool = False

    def advance(self, active: list["_Work"]) -> None:
        """Goes on until all that are active have reached their goals, so that no thread stands idle."""
        for _ in self.rounds:
            self.done += 1
            if all(work.finished or work.done >= work.goal for work in active):
                return
        self.finished = True


def play_all(runs: list[Iterator[object]], rounds: int, problem: Problem) -> Iterator[float]:
    """Exhausts runs of up to this many rounds. Each item is the share that is done."""
    everything = [_Work(run) for run in runs]
    threads = _cores() if problem.x.size * problem.outputs >= THREADS_FROM else 1
    with ThreadPoolExecutor(threads) as pool:
        # Only as many at a time as there are threads, since each holds its own copy of the rows.
        while active := [work for work in everything if not work.finished][:threads]:
            for work in active:
                work.goal = work.done + ROUNDS_A_SLICE
            list((pool.map if len(active) > 1 else map)(partial(_Work.advance, active=active), active))
            yield sum(1 if work.finished else work.done / (rounds + 1) for work in everything) / len(runs)


def one_blas_thread() -> AbstractContextManager[object]:
    """A fit's matrices are small. With a core busy, BLAS's waiting threads make it many times slower."""
    return _thread_pools().limit(limits=1, user_api="blas")


_thread_pools = cache(ThreadpoolController)  # finding the libraries takes some milliseconds


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
