"""Start worker processes, keep them between jobs, and replace them when stale or broken."""

import gc
import multiprocessing
import os
import secrets
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import loky
import psutil

from ...common.collector import collect_lazily
from ...common.errors import MapReduceError
from ..tasks import forget_the_work
from .dispatcher import Dispatcher
from .shelf import clear_the_shelf

_SECONDS_FOR_LAST_TASKS = 0.2  # Short tasks end sooner than new workers would start.
_FILES_PER_WORKER, _OTHER_FILES = 20, 256


class _Idle(NamedTuple):
    """Workers between jobs, and the world that they know."""

    executors: list[Any]
    setting: tuple[Any, ...]
    modules: dict[str, object]


# A job takes the workers out and puts them back, so it can kill them without harming another.
_IDLE: list[_Idle] = []


@contextmanager
def warm_workers(workers: int) -> Iterator[Dispatcher]:
    """Lend workers to a job. If the job ends with tasks unfinished, the workers end too."""
    if multiprocessing.current_process().daemon:
        raise MapReduceError(
            "backend: this is a daemon process, such as a worker of multiprocessing.Pool, and may "
            "not start processes of its own. Use backend='serial' or 'threads' here."
        )
    setting = (workers, os.getpid(), os.getcwd(), list(sys.path), dict(os.environ))
    executors = _take_idle(setting) or _new_executors(workers)
    dispatcher = Dispatcher(executors)
    try:
        yield dispatcher
    except BrokenExecutor:
        raise MapReduceError(
            "backend: a worker process died. It may have called os._exit, crashed, run out "
            "of memory or been killed. The next job starts new workers."
        ) from None
    finally:
        try:
            dispatcher.close(_SECONDS_FOR_LAST_TASKS)
        finally:  # Even after a second Ctrl-C.
            _put_back(_Idle(executors, setting, _modules()), dispatcher.is_finished())


def _new_executors(workers: int) -> list[Any]:
    _allow_open_files(_OTHER_FILES + workers * _FILES_PER_WORKER)
    environment = {
        "PYTHONHASHSEED": _hash_seed(),
        "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",  # Or loky would take a full shelf for a leak.
    }
    options = {"initializer": _start_worker, "initargs": (os.getpid(),), "env": environment}
    executors = [loky.ProcessPoolExecutor(1, **options) for _ in range(workers)]
    for executor in executors:
        executor.submit(int)  # The first call starts the process.
    return executors


def _allow_open_files(count: int) -> None:
    """Each executor has its own pipes and locks, and macOS starts a program with room for 256."""
    if sys.platform != "win32":
        import resource

        limit, highest = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= limit < count:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (count, highest))


def _take_idle(setting: tuple[Any, ...]) -> list[Any] | None:
    try:
        idle = _IDLE.pop()
    except IndexError:
        return None
    modules = _modules()
    reloaded = any(modules.get(name) is not spec for name, spec in idle.modules.items())
    if idle.setting == setting and not reloaded:
        with suppress(BrokenExecutor):  # A worker may have died while it was idle.
            for answer in [executor.submit(int) for executor in idle.executors]:
                answer.result()
            return idle.executors
    for executor in idle.executors:
        executor.shutdown(wait=False)
    return None


def _put_back(idle: _Idle, has_finished: bool) -> None:
    # A process that multiprocessing started waits for its children, so it must keep none.
    if has_finished and not _IDLE and not multiprocessing.parent_process():
        with suppress(BrokenExecutor):
            for executor in idle.executors:
                executor.submit(_forget_the_job)
            _IDLE.append(idle)
            return
    for executor in idle.executors:
        executor.shutdown(kill_workers=not has_finished)


def _modules() -> dict[str, object]:
    """Give each module's spec, which a reload replaces."""
    return {name: getattr(module, "__spec__", None) for name, module in sys.modules.copy().items()}


def _hash_seed() -> str:
    """Give one seed for all the workers, so that they agree on hash(word)."""
    chosen = os.environ.get("PYTHONHASHSEED", "")
    return chosen if chosen.isdigit() else str(secrets.randbits(32))


def _start_worker(caller: int) -> None:
    collect_lazily()  # Also between tasks, when it would search everything on the shelf.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the caller to handle.
    threading.Thread(target=_end_with, args=(caller,), daemon=True).start()


def _forget_the_job() -> None:
    clear_the_shelf()
    forget_the_work()
    gc.collect(1)  # The job's functions are in cycles, which may hold much that they captured.


def _end_with(caller: int) -> None:
    """End this worker once the caller has gone, even if it went before the worker was ready."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(caller)
        while process.is_running() and not (
            psutil.POSIX and process.status() == psutil.STATUS_ZOMBIE
        ):
            time.sleep(0.5)
    os._exit(1)
