"""Backends: where the parts of a round run. They know nothing of mappers and reducers.

    rounds                  what a backend is asked to do
    serial                  does it all in the caller
    plan                    does it with workers: map tasks, the shuffle, reduce tasks
    pools, processes        are real workers on this machine
    cluster                 is real workers on Dask
    simulation, schedule    are pretend workers, which can crash or be slow
    chunks, routing         cut the records among map tasks, and the keys among reduce tasks
    tasks, pickling, tags   carry a task to a worker, and its outcome back
    captured, shared_state  find what functions capture, and refuse tasks that would share it
    suspects                picks the tasks that are tried for that

To add a backend, subclass plan.Parallel and say in `start` how a task reaches a worker. Then
add its name to NAMES, and a line for it to `_engine` below. pools.Threads is the shortest example.
If tasks' outputs should stay on the workers, follow cluster.Cluster, which also has a `fetched`.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar, copy_context
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, Union

from ..common.errors import MapReduceError
from ..common.hook import watched
from ..common.text import short
from ..common.types import Pair, Record
from .captured import captured_by
from .rounds import IN_A_JOB, ROUND_NOTES, Engine, Round, Splittable, in_a_job
from .serial import Serial
from .simulation import Simulation, on_simulation
from .tags import note_tags

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["NAMES", "Backend", "Round", "Simulation", "forcing_backend", "run", "using_backend"]

NAMES = ("serial", "threads", "processes", "simulated")
Backend: TypeAlias = Union[str, Simulation, Executor, Callable[..., Iterable[Any]], "Client"]


class Settings(NamedTuple):
    backend: Backend = "serial"
    workers: int | None = None
    chunk_size: int | None = None


_DEFAULT = ContextVar("default", default=Settings())  # noqa: B039 (it is immutable)
_FORCED: ContextVar[Settings | None] = ContextVar("forced", default=None)


def using_backend(
    backend: Backend, *, workers: int | None = None, chunk_size: int | None = None
) -> AbstractContextManager[None]:
    """Set the defaults for the jobs inside the block, like Scheme's parameterize.

    >>> from mapreduce_fp import mapreduce
    >>> with using_backend("threads", workers=2, chunk_size=10):
    ...     mapreduce(lambda n: [(n % 2, n)], max, 0, range(100))
    [(0, 98), (1, 99)]
    """
    return _setting(_DEFAULT, Settings(backend, workers, chunk_size))


def forcing_backend(
    backend: Backend, *, chunk_size: int | None = None
) -> AbstractContextManager[None]:
    """Run the jobs inside the block on this backend, whichever they ask for."""
    return _setting(_FORCED, Settings(backend, None, chunk_size))


@contextmanager
def _setting(variable: ContextVar[Any], settings: Settings) -> Iterator[None]:
    _check_backend(settings.backend)
    for name, number in [("workers", settings.workers), ("chunk_size", settings.chunk_size)]:
        if number is not None and not (isinstance(number, int) and number > 0):
            raise MapReduceError(
                f"using_backend: {name} is {short(number)}. Give a whole number from 1 up."
            )
    token = variable.set(settings)
    try:
        yield
    finally:
        variable.reset(token)


def run(rounds: Sequence[Round], data: Iterable[Record], backend: Backend | None) -> list[Pair]:
    """Run rounds on a backend, each on the pairs of the one before."""
    settings = _DEFAULT.get()
    if backend is not None:
        _check_backend(backend)
        settings = settings._replace(backend=backend)
    if IN_A_JOB.get():  # A mapper or a reducer has started this job.
        settings = Settings("serial")
    elif forced := _FORCED.get():
        settings = forced
    if settings.backend != "serial":
        for round in rounds:
            note_tags(captured_by(round))
    data = data.pinned() if isinstance(data, Splittable) else _outside_the_job(data)
    with _engine(settings) as engine, in_a_job():
        return _run_job(engine, rounds, data)


@watched("job", encloses=True)
def _run_job(engine: Engine, rounds: Sequence[Round], data: Any) -> list[Pair]:
    for number, round in enumerate(rounds, start=1):
        data = _run_round(engine, round._replace(is_last=number == len(rounds)), data)
    return engine.collect(data)


@watched("round", encloses=True)
def _run_round(engine: Engine, round: Round, data: Any) -> Any:
    token = ROUND_NOTES.set({})
    try:
        return engine.run(round, data)
    finally:
        ROUND_NOTES.reset(token)


def _outside_the_job(data: Iterable[Record]) -> Iterable[Record]:
    """Keep a generator in its caller's context, since it may start jobs of its own."""
    if type(data) in (list, tuple, range) or isinstance(data, Splittable):
        return data
    # Each record is context.run(next, records). The last next raises StopIteration, ending the map.
    return map(copy_context().run, repeat(next), repeat(iter(data)))


def _is_dask_client(backend: object) -> bool:
    return "distributed" in sys.modules and isinstance(backend, sys.modules["distributed"].Client)


def _check_backend(backend: object) -> None:
    is_pool = callable(backend) or hasattr(backend, "submit") or isinstance(backend, Simulation)
    if (isinstance(backend, type) and backend is not map) or not (is_pool or backend in NAMES):
        raise MapReduceError(
            f"backend: {short(backend)} is not a backend. Use {', '.join(map(repr, NAMES))}, "
            "a running executor, a function shaped like map, such as pool.imap, or a Dask Client."
        )


def _engine(settings: Settings) -> AbstractContextManager[Engine]:
    """Import an engine only when it is asked for: Dask is optional, and a browser has no pools."""
    if settings.backend == "serial":
        return nullcontext(Serial())
    backend = (
        Simulation(settings.workers or 3) if settings.backend == "simulated" else settings.backend
    )
    if isinstance(backend, Simulation):
        return nullcontext(on_simulation(backend, settings.chunk_size))
    if _is_dask_client(settings.backend):
        from .cluster import on_cluster

        return on_cluster(*settings)
    if settings.backend == "processes":
        from .processes import on_processes

        return on_processes(settings.workers, settings.chunk_size)
    from .pools import on_pool

    return on_pool(*settings)
