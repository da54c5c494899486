"""The folds' runs and the rest of the watched one, side by side and in short slices."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import parent_process

from gbviz.boosting.families.family import Family
from gbviz.boosting.problem import Problem
from gbviz.boosting.settings import Settings
from gbviz.boosting.tested import Tested, play_fold
from gbviz.boosting.threads import cores
from gbviz.modelling.folds import Fold
from gbviz.modelling.helpers import Job, offered

MOST_HELPERS = 2  # each holds its own copy of the libraries; with two, no core plays more than two runs
MOST_CELLS_SENT = 4_000_000
CELLS_A_ROUND = 50_000  # cost as much as a round's calls
HELPERS_FROM = 25_000_000  # cells × rounds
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


def play_all(
    watched: Iterator[object], folds: list[Fold], problem: Problem, family: Family, settings: Settings
) -> Generator[float, None, list[Tested]]:
    """Each item is the share that is done."""
    jobs = [Job(partial(play_fold, *fold, problem, family, settings)) for fold in folds]
    threads, helpers = _workforce(problem, len(folds), settings.rounds)
    with offered(jobs, helpers):
        yield from _in_slices([watched, *(job.rounds() for job in jobs)], settings.rounds, threads)
    return [job.result for job in jobs if job.result]


def _workforce(problem: Problem, folds: int, rounds: int) -> tuple[int, int]:
    """How many threads play here, and how many helpers elsewhere."""
    if problem.x.size + problem.y.size > MOST_CELLS_SENT:
        return cores(), 0
    is_brief = rounds * (problem.x.size * problem.outputs + CELLS_A_ROUND) < HELPERS_FROM
    # A worker of someone's pool has no core to spare.
    return 1, 0 if is_brief or parent_process() else min(cores() - 1, folds, MOST_HELPERS)


def _in_slices(runs: list[Iterator[object]], rounds: int, threads: int) -> Iterator[float]:
    everything = [_Work(run) for run in runs]
    with ThreadPoolExecutor(threads) as pool:
        # Only as many at a time as there are threads, since each holds its own copy of the rows.
        while active := [work for work in everything if not work.finished][:threads]:
            for work in active:
                work.goal = work.done + ROUNDS_A_SLICE
            list((pool.map if len(active) > 1 else map)(partial(_Work.advance, active=active), active))
            yield sum(1 if work.finished else work.done / (rounds + 1) for work in everything) / len(runs)
