"""Spreading work over processes. If they cannot start, or one dies, this process does the work."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

COMMAND_WORKERS = min(os.cpu_count() or 1, 4)
"""A worker imports the main module again, which is known to be safe only for our own command."""


def spread(job: Callable[[Task], Result], tasks: Sequence[Task], workers: int) -> Iterator[Result]:
    """Yield the result of each task, in order."""
    done = 0
    if workers > 1:
        import multiprocessing
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        context = multiprocessing.get_context("spawn")  # A fork beside a running thread can hang.
        with (
            contextlib.suppress(BrokenExecutor, NotImplementedError, OSError),
            ProcessPoolExecutor(workers, context, initializer=_start_worker) as pool,
        ):
            for result in pool.map(job, tasks):
                done += 1
                yield result
    yield from map(job, tasks[done:])


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent deals with Ctrl-C.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A parent that is killed cannot stop its workers, which would keep its output pipe open."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
