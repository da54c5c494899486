"""The cores that a fit may use. No result depends on their number."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache

from threadpoolctl import ThreadpoolController

LONG_COLUMN = 20_000  # rows; on shorter ones, threads mostly wait for Python's lock


def cores() -> int:
    return os.process_cpu_count() or 1


def for_each_input[T](work: Callable[[int], T], inputs: Sequence[int], rows: int) -> list[T]:
    """Side by side, if the columns are long."""
    if rows < LONG_COLUMN or cores() == 1:
        return [work(j) for j in inputs]
    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(work, inputs))


class _OneBlasThread:
    """A fit's matrices are small. With a core busy, BLAS's waiting threads make it many times slower.

    The limit holds for the whole process, so of fits that overlap, the last to end lifts it.
    """

    def __init__(self) -> None:
        self.lock, self.fits, self.limit = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self.lock:
            if not self.fits:
                self.limit.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
            self.fits += 1

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.fits -= 1
            if not self.fits:
                self.limit.close()


one_blas_thread = _OneBlasThread()
_thread_pools = cache(ThreadpoolController)  # finding the libraries takes some milliseconds
