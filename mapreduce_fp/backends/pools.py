"""Workers on this machine: what all pools share, then threads and the pools that users bring."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import count
from multiprocessing.pool import ThreadPool
from time import perf_counter
from typing import Any, ClassVar, cast

import loky

from ..common.types import Bucket, Pair, Record
from .pickling import opened
from .plan import Held, Parallel, Wait, held, pairs_for_later, piece_for_later, piece_of
from .rounds import MANY, Piece, Round
from .tasks import Outcome, Task, TaskResult

_TIMED_BUCKETS = 200
_MOST_UNEVEN = 1.25  # The largest chunk, as a multiple of one worker's fair share.
# Rough costs of sending, in seconds. They only have to tell a light reducer from a heavy one.
_TO_SEND_A_BUCKET, _TO_SEND_A_VALUE = 10e-6, 1e-6
_POLL_SECONDS = 0.2  # On Windows, Ctrl-C cannot interrupt a wait, so each wait is short.


@contextmanager
def on_pool(backend: Any, workers: int | None, chunk_size: int | None) -> Iterator[Parallel]:
    size = workers or cores()
    if backend == "threads":
        with ThreadPool(size) as threads:  # Unlike an executor's, these never hold up an exit.
            yield Threads(size, chunk_size, threads)
    elif hasattr(backend, "submit"):
        may_be_many = workers is None and isinstance(backend, ThreadPoolExecutor)
        pool = ExecutorPool(size, chunk_size, backend, size_is_a_guess=may_be_many)
        try:
            yield pool
        finally:
            for future in pool.unfinished.copy():
                future.cancel()
    else:
        yield MapFunctionPool(size, chunk_size, backend)


class Pool(Parallel):
    """Follows the plan, except where the caller can merge the pieces itself for less.

    Routing costs the caller as much for each key as merging does, and spares it only the values.
    So it does not pay when a key has few values, or when nothing would have to be pickled.

        With no mapper                      the caller sorts the pairs
        With a combiner, on threads,
          or with thin buckets at the end   the caller merges the map tasks' pieces
        Otherwise                           workers split, merge and reduce, as in the plan
    """

    shares_memory: ClassVar[bool] = False

    def run(self, round: Round, data: Any) -> Any:
        if not (round.has_mapper and self._is_evenly_held(data)):  # Cut it afresh.
            data = self.collect(data)
        if round.reduce_side is None:
            return super().run(round, data)
        if not round.has_mapper:  # Sending pairs away to be sorted costs more than sorting them.
            return self._reduce(round.reduce_side, round.shuffle(round.map_side(data)))
        may_route = not (round.combines or self.shares_memory)
        task = partial(_map_task_on_pool, round, may_route)
        mapped: Iterable[Outcome] = self.run_on_chunks("map", task, data)
        if may_route:
            mapped = list(mapped)
            if all(outcome.outputs for outcome in mapped):
                return self.reduce_apart(round, mapped)
        return self._reduce(round.reduce_side, round.merge(map(self._piece_from, mapped)))

    def _piece_from(self, outcome: Outcome) -> Piece:
        [piece] = map(opened, self.fetched(outcome.outputs or [outcome.report]))
        return cast(Piece, piece)

    def _is_evenly_held(self, data: Any) -> bool:
        """Tell whether the last round's outputs will do as this round's chunks, unopened."""
        sizes = data.lengths if isinstance(data, Held) and self.chunk_size is None else []
        return bool(sizes) and max(sizes) <= _MOST_UNEVEN * sum(sizes) / self.workers

    def _reduce(self, reduce_side: Callable[..., Any], buckets: Sequence[Bucket]) -> list[Pair]:
        """Send the buckets to workers, unless they are many and the first prove light."""
        pairs: list[Pair] = []
        if len(buckets) > MANY and self.chunk_size is None:
            first, buckets = buckets[:_TIMED_BUCKETS], buckets[_TIMED_BUCKETS:]
            to_send = len(first) * _TO_SEND_A_BUCKET + sum(map(len, first)) * _TO_SEND_A_VALUE
            start = perf_counter()
            pairs += reduce_side(first)
            if perf_counter() - start < to_send:
                return [*pairs, *reduce_side(buckets)]
        reduced = self.run_on_chunks("reduce", partial(_reduce_buckets, reduce_side), list(buckets))
        return pairs + self.collect(held(reduced))


def _map_task_on_pool(round: Round, may_route: bool, records: Iterable[Record]) -> TaskResult:
    """A map task that gives its piece straight to the caller, unless it is worth routing."""
    piece = piece_of(round, records)
    # Such a piece is hardly larger than its share of the result, which the caller must open anyway.
    is_thin = round.is_last and len(piece.keys) > MANY and sum(piece.sizes()) < 2 * len(piece.keys)
    return piece_for_later(piece) if may_route and not is_thin else TaskResult([], report=piece)


def _reduce_buckets(reduce_side: Callable[..., Any], buckets: list[Bucket]) -> TaskResult:
    return pairs_for_later(reduce_side(buckets))


@dataclass
class Threads(Pool):
    threads: ThreadPool
    shares_memory: ClassVar[bool] = True  # So there is nothing to route.

    def start(self, task: Task) -> Wait:
        result = self.threads.apply_async(task)

        def outcome() -> Outcome:
            while not result.ready():
                result.wait(_POLL_SECONDS)
            return result.get()

        return outcome


def result_of(future: Future[Outcome]) -> Outcome:
    while not future.done():
        wait([future], _POLL_SECONDS)
    return future.result()


@dataclass
class ExecutorPool(Pool):
    executor: Executor
    size_is_a_guess: bool = False
    unfinished: set[Future[Outcome]] = field(default_factory=set)

    def start(self, task: Task) -> Wait:
        future = self.executor.submit(task)
        self.unfinished.add(future)
        future.add_done_callback(self.unfinished.discard)

        def outcome() -> Outcome:
            if self.size_is_a_guess:  # An executor does not tell its size, so see what it runs.
                self.workers = max(self.workers, sum(f.running() for f in self.unfinished.copy()))
            return result_of(future)

        return outcome


@dataclass
class MapFunctionPool(Pool):
    """Calls a map on a few tasks at a time, since most would read all their input at once."""

    map_function: Callable[..., Iterable[Any]]
    waiting: list[tuple[int, Task]] = field(default_factory=list)
    ready: dict[int, Outcome] = field(default_factory=dict)
    numbers: Iterator[int] = field(default_factory=count)

    def start(self, task: Task) -> Wait:
        number = next(self.numbers)
        self.waiting.append((number, task))

        def outcome() -> Outcome:
            if number not in self.ready:
                self.ready.update(self.map_function(_call_numbered, self.waiting))
                self.waiting = []
            return self.ready.pop(number)

        return outcome


def _call_numbered(numbered: tuple[int, Task]) -> tuple[int, Outcome]:
    number, task = numbered
    return number, task()


@cache
def cores() -> int:
    """Count the cores that this process may use, which a container may limit."""
    return int(loky.cpu_count())
