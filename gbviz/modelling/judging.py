"""The folds' runs and the rest of the watched one, side by side and in short slices."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from gbviz.boosting.problem import Problem
from gbviz.boosting.threads import cores

THREADS_FROM = 65_000  # rows × inputs × outputs; in smaller runs, threads mostly wait for Python's lock
ROUNDS_A_SLICE = 25


@dataclass(eq=False)
class _Work:
    rounds: Iterator[object]
    done: int = 0
    goal: int = 0
    finished: bool = False

    def advance(self, active: list[_Work]) -> None:
        """Goes on until all that are active have reached their goals, so that no thread stands idle."""
        for _ in self.rounds:
            self.done += 1
            if all(work.finished or work.done >= work.goal for work in active):
                return
        self.finished = True


def play_all(runs: list[Iterator[object]], rounds: int, problem: Problem) -> Iterator[float]:
    """Exhausts runs of up to this many rounds. Each item is the share that is done."""
    everything = [_Work(run) for run in runs]
    threads = cores() if problem.x.size * problem.outputs >= THREADS_FROM else 1
    with ThreadPoolExecutor(threads) as pool:
        # Only as many at a time as there are threads, since each holds its own copy of the rows.
        while active := [work for work in everything if not work.finished][:threads]:
            for work in active:
                work.goal = work.done + ROUNDS_A_SLICE
            list((pool.map if len(active) > 1 else map)(partial(_Work.advance, active=active), active))
            yield sum(1 if work.finished else work.done / (rounds + 1) for work in everything) / len(runs)
