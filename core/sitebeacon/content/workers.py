"""Spreading work over processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def map_in_workers(
    job: Callable[[Task], Result], tasks: Sequence[Task], workers: int
) -> Iterator[Result]:
    """This works like `map`. If processes cannot start, or one dies, this one does the rest."""
    done = 0
    try:
        pool = ProcessPoolExecutor(
            workers,
            multiprocessing.get_context("spawn"),  # A fork beside a running thread can hang.
            initializer=_start_worker,
        )
        try:
            for result in pool.map(job, tasks):
                done += 1
                yield result
        finally:
            pool.shutdown(cancel_futures=True)
    except (BrokenExecutor, NotImplementedError, OSError):
        yield from map(job, tasks[done:])


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent deals with Ctrl-C.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A parent that is killed cannot stop its workers, which would keep its output pipe open."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
