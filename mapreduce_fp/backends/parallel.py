"""Run a round on a local pool: chunks go out to workers, and come back in order.

Sending a record to another process can cost more than mapping it. Large data is therefore
sent only while that pays, and otherwise the caller does the work, with the same functions.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any

from ..hook import current_watch
from ..nouns import Bucket, Pair, Record
from .chunks import Chunk, Pace, chunks_of
from .pools import Pool, open_pool
from .rounds import Engine, Round, Splittable
from .tasks import Task, Work, map_and_shuffle

_SECONDS_PER_CHUNK = 1.0
# Rough costs of sending, in seconds. They only have to tell a light reducer from a heavy one.
_TO_SEND_A_BUCKET, _TO_SEND_A_VALUE, _NEGLIGIBLE = 5e-6, 1e-6, 0.1


@contextmanager
def on_pool(backend: Any, workers: int | None, chunk_size: int | None) -> Iterator[Engine]:
    with open_pool(backend, workers) as pool:
        yield Parallel(pool, chunk_size)


@dataclass
class Parallel(Engine):
    pool: Pool
    chunk_size: int | None

    def run(self, round: Round, data: Iterable[Record]) -> list[Pair]:
        if isinstance(data, Splittable) and not (data.shared and data.grain < 0.75 * data.size):
            data = iter(data)  # Workers cannot split it fairly, so read it here and send records.
        mapped = self._spread("map", partial(map_and_shuffle, round), round.map_side, data)
        shuffled = round.shuffle(mapped)
        if round.reduce_side is None:
            return shuffled
        pairs, done = ([], 0) if self.chunk_size else _while_light(round.reduce_side, shuffled)
        pairs += self._spread("reduce", round.reduce_side, round.reduce_side, shuffled[done:])
        return pairs

    def _spread(
        self,
        side: str,
        there: Callable[[Any], Iterable[Any]],
        here: Callable[[Any], Iterable[Any]],
        data: Iterable[Any],
    ) -> Iterator[Any]:
        """Join what each chunk gives: there(chunk) on a worker, or else here(chunk)."""
        watcher, events = current_watch()
        work, context = Work(side, there, watcher), copy_context()
        pace = Pace(self.pool.workers, _SECONDS_PER_CHUNK, self.chunk_size)
        costs = _Costs(margin=1 if self.pool.workers > 2 or isinstance(data, Splittable) else 2)
        sent: deque[tuple[int, Callable[[], Any]]] = deque()

        def receive(leaving: int) -> Iterator[Any]:
            while len(sent) > leaving:
                size, wait = sent.popleft()
                outcome = wait().open()
                start = perf_counter()
                yield from outcome.deliver(events)
                costs.of_sending(size, outcome.working, outcome.travelling + perf_counter() - start)
                pace.learn(size, outcome.working)

        def do_here(chunk: Chunk) -> Iterator[Any]:
            start = perf_counter()
            yield from context.run(here, chunk.records)
            costs.of_staying(chunk.size, perf_counter() - start)
            pace.learn(chunk.size, perf_counter() - start)

        def results() -> Iterator[Any]:
            for chunk in chunks_of(data, pace):
                if costs.sending_pays or self.chunk_size or not chunk.of_many:
                    sent.append((chunk.size, self.pool.submit(Task(work, chunk.records))))
                    yield from receive(leaving=2 * self.pool.workers - 1)
                else:
                    yield from receive(leaving=0)
                    yield from do_here(chunk)
            yield from receive(leaving=0)

        return results()


@dataclass
class _Costs:
    """Whether doing a chunk has lately taken longer than moving it, by a margin.

    The margin is wider if the caller must send the records and there are few workers, since
    the sending then takes a core that could be working.
    """

    margin: float
    sending_pays: bool = True
    working: float = 0.0
    moving: float = 0.0
    size: int = 0

    def of_sending(self, size: int, working: float, moving: float) -> None:
        self.size += size
        self.working += working
        self.moving += moving
        self.sending_pays = self.working > self.margin * self.moving

    def of_staying(self, size: int, working: float) -> None:
        if working / size > 4 * self.margin * self.moving / self.size:  # The work has grown heavier.
            self.sending_pays, self.working, self.moving, self.size = True, 0.0, 0.0, 0


def _while_light(
    reduce_side: Callable[[list[Bucket]], list[Pair]], buckets: list[Bucket]
) -> tuple[list[Pair], int]:
    """Reduce buckets here for as long as that is quicker than sending them. Say how many."""
    pairs: list[Pair] = []
    if len(buckets) * _TO_SEND_A_BUCKET < _NEGLIGIBLE and _to_send(buckets) < _NEGLIGIBLE:
        return pairs, 0
    done = 0
    while some := buckets[done : done + min(done + 1, 2**14)]:
        start = perf_counter()
        pairs += reduce_side(some)
        seconds = perf_counter() - start - _NEGLIGIBLE / 10
        done += len(some)
        if seconds > len(some) * _TO_SEND_A_BUCKET and seconds > _to_send(some):
            break
    return pairs, done


def _to_send(buckets: list[Bucket]) -> float:
    return len(buckets) * _TO_SEND_A_BUCKET + sum(map(len, buckets)) * _TO_SEND_A_VALUE
