"""Every kind of local pool, behind one shape: hand it a task, and get a way to wait for it."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import loky

from .processes import warm_processes

Submit: TypeAlias = Callable[[Callable[[], Any]], Callable[[], Any]]


class Pool(NamedTuple):
    submit: Submit
    workers: int
    always_pays: bool = False  # Whether workers run at once, and sending to them costs nothing.


def open_pool(backend: Any, workers: int | None) -> AbstractContextManager[Pool]:
    if backend == "threads":
        return _threads(workers or _cores())
    if backend == "processes":
        return _processes(workers or _cores())
    owner = getattr(backend, "__self__", backend)  # The executor behind executor.map.
    workers = workers or getattr(owner, "_max_workers", None) or _cores()
    if hasattr(backend, "submit"):
        return _executor(backend, workers)
    return nullcontext(Pool(_in_waves(backend), workers))


def _has_gil() -> bool:
    return getattr(sys, "_is_gil_enabled", lambda: True)()


@cache
def _cores() -> int:
    """Count the cores that this process may use, which a container may limit."""
    return int(loky.cpu_count())


@contextmanager
def _executor(executor: Executor, workers: int) -> Iterator[Pool]:
    """Lend an executor to a job. Whatever the job leaves waiting is cancelled."""
    running: set[Future[Any]] = set()

    def submit(task: Callable[[], Any]) -> Callable[[], Any]:
        future = executor.submit(task)
        running.add(future)
        future.add_done_callback(running.discard)
        return future.result

    try:
        yield Pool(submit, workers, isinstance(executor, ThreadPoolExecutor) and not _has_gil())
    finally:
        for future in running.copy():
            future.cancel()


def _in_waves(map_function: Callable[..., Iterable[Any]]) -> Submit:
    """Call a map on a few tasks at a time, since most would read all their input at once."""
    waiting: list[Callable[[], Any]] = []
    ready: deque[Any] = deque()

    def next_result() -> Any:
        if not ready:
            results = dict(map_function(_call_numbered, list(enumerate(waiting))))
            ready.extend(results[number] for number in range(len(waiting)))
            waiting.clear()
        return ready.popleft()

    def submit(task: Callable[[], Any]) -> Callable[[], Any]:
        waiting.append(task)
        return next_result

    return submit


def _call_numbered(numbered: tuple[int, Callable[[], Any]]) -> tuple[int, Any]:
    number, task = numbered
    return number, task()


@contextmanager
def _threads(workers: int) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(workers, thread_name_prefix="mapreduce_fp")
    try:
        with _executor(executor, workers) as pool:
            yield pool
    finally:
        executor.shutdown(wait=False)


@contextmanager
def _processes(workers: int) -> Iterator[Pool]:
    with warm_processes(workers) as executor:
        yield Pool(lambda task: executor.submit(task).result, workers)
