"""Workers on a Dask cluster. Dask schedules, moves, spills and retries; the tasks are ours.

A task's outputs stay on the cluster, as bytes that Dask can measure and move from worker to
worker without looking inside. The client gets only reports and the job's result.
"""

import logging
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from operator import getitem
from typing import Any, ClassVar
from weakref import WeakSet

from distributed import Client, Future, KilledWorker, LocalCluster, get_worker

from ..common.errors import MapReduceError
from .pickling import Sealed, sealed
from .plan import LONG_CHUNK_SECONDS, Parallel, Wait
from .remote_errors import opened_error
from .rounds import Engine
from .tasks import Outcome, Task, run_sealed

_SECONDS_TO_WAIT = 10


@contextmanager
def connect(address: str | None, workers: int | None) -> Iterator[Client]:
    """Connect to a scheduler or, given no address, start a cluster that only this machine sees."""
    private = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with ExitStack() as stack:
        cluster = address or stack.enter_context(
            LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs=private,
                silence_logs=logging.ERROR,
            )
        )
        try:
            client = stack.enter_context(Client(cluster, timeout=_SECONDS_TO_WAIT))
        except (OSError, ValueError) as error:
            raise MapReduceError(f"backend: no scheduler answers at {address} ({error}).") from None
        yield client


@contextmanager
def on_cluster(client: Client, workers: int | None, chunk_size: int | None) -> Iterator[Engine]:
    _check_cluster(client)
    engine = Cluster(
        workers or _threads_of(client), chunk_size, client, size_may_change=not workers
    )
    try:
        yield engine
    except KilledWorker:
        raise MapReduceError(
            "backend: every worker that tried one chunk died. The job may call os._exit, crash, "
            "or need more memory than a worker has."
        ) from None
    finally:
        # Dask drops what nobody wants. Cancelling would do too, but it can break the client's
        # connection if it reaches a task whose future has already been released.
        for future in list(engine.futures):
            future.release()


def _threads_of(client: Client) -> int:
    """An adaptive cluster may have no worker until it is given a task."""
    return max(1, sum(client.nthreads().values()))


def _check_cluster(client: Client) -> None:
    """Ask for versions first, since code from another Python would crash whoever ran it."""
    python = "{}.{}".format(*sys.version_info)
    versions = client.get_versions()
    machines = {"the scheduler": versions["scheduler"], **versions["workers"]}
    for name, its_versions in machines.items():
        if not (its_python := its_versions["host"]["python"]).startswith(f"{python}."):
            raise MapReduceError(
                f"backend: this is Python {python}, but {name} runs Python {its_python}. "
                "Functions cannot travel between them, so start the cluster with this Python."
            )

    def has_library() -> bool:  # A local function travels whole, so it needs no library.
        return find_spec("mapreduce_fp") is not None

    found = {"the scheduler": client.run_on_scheduler(has_library), **client.run(has_library)}
    if unfit := [name for name, has_it in found.items() if not has_it]:
        raise MapReduceError(
            f"backend: the library mapreduce_fp is not installed for Python {python} on "
            f"{', '.join(unfit)}. Install it there, and run Dask with that Python."
        )


@dataclass
class Cluster(Parallel):
    client: Client
    size_may_change: bool = True
    futures: WeakSet[Future] = field(default_factory=WeakSet)
    reduce_tasks_started: int = 0
    seconds_per_chunk: ClassVar[float] = LONG_CHUNK_SECONDS
    may_map_again: ClassVar[bool] = True

    def start(self, task: Task) -> Wait:
        # A chunk goes inside its task, so that Dask still has it for a retry.
        inputs = [each if isinstance(each, Future) else sealed(each).data for each in task.inputs]
        results = self._submit(_run_task, task.work.sealed.data, *inputs, **self._placing(task))
        told = self._submit(getitem, results, 0)

        def outcome() -> Outcome:
            news: tuple[Outcome, str] = self._result_of(told)
            received, address = news
            if received.error is not None:
                error = opened_error(received.error)
                error.add_note(f"On the worker {address}.")
                received.error = error
            outputs = [self._submit(getitem, results, place) for place in received.outputs]
            return replace(received, outputs=outputs)

        return outcome

    def fetched(self, outputs: Sequence[Any]) -> Iterable[Any]:
        return (Sealed(self._result_of(output)) for output in outputs)

    def _result_of(self, future: Future) -> Any:
        """Wait for as long as the cluster has a worker, or has asked for one."""
        seconds_without = 0
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=1)
            if self.size_may_change:
                self.workers = _threads_of(self.client)
            seconds_without = 0 if self.client.nthreads() else seconds_without + 1
            if seconds_without == _SECONDS_TO_WAIT:
                print("mapreduce_fp: the cluster has no workers. Waiting for one.", file=sys.stderr)
            is_coming = getattr(self.client.cluster, "plan", None)
            if seconds_without >= 2 * _SECONDS_TO_WAIT and not is_coming:
                raise MapReduceError(
                    f"backend: the cluster has had no workers for {seconds_without} seconds. "
                    "Start one, or see in their logs why they left."
                )

    def _placing(self, task: Task) -> dict[str, Any]:
        """Deal reduce tasks out in turn. Dask would crowd them where most of the pieces lie."""
        if task.work.side != "reduce":
            return {}
        self.reduce_tasks_started += 1
        seats = [name for name, threads in self.client.nthreads().items() for _ in range(threads)]
        turn = [seats[self.reduce_tasks_started % len(seats)]] if seats else None
        return {"workers": turn, "allow_other_workers": bool(turn)}

    def _submit(self, function: Callable[..., Any], *args: Any, **options: Any) -> Future:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            future = self.client.submit(function, *args, pure=False, **options)
        self.futures.add(future)
        return future


def _run_task(work: bytes, *inputs: bytes) -> list[Any]:
    """On a worker: give what to tell the client, and then the outputs, which it gets by place."""
    outcome = run_sealed(Sealed(work), *map(Sealed, inputs))
    print(outcome.stdout, end="")  # To the worker's log.
    print(outcome.stderr, end="", file=sys.stderr)
    places = range(1, len(outcome.outputs) + 1)
    told = (replace(outcome, outputs=places, stdout="", stderr=""), get_worker().address)
    return [told, *(output.data for output in outcome.outputs)]
