"""How workers run a round.

1. The records are cut into chunks. A map task maps one chunk and sorts its pairs into buckets.
   It reports its keys, and keeps the buckets as a piece.
2. The caller numbers the keys in order of first appearance, and cuts that order into partitions.
3. A split task cuts one map task's piece into a smaller piece for each partition.
4. A reduce task merges one partition's pieces, in chunk order, and reduces those buckets.

Each key's values are then folded once, in the serial order, and the partitions' results follow
one another in the lesson's order. The caller handles only keys: pieces pass by it unopened.

The cluster and the simulation always do this. On a local pool the caller may merge the pieces
itself, in place of steps 2 to 4: see pools.Pool.
"""

from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, NamedTuple, TypeAlias

from toolz import concat

from ..common.hook import current_watch
from ..common.types import Pair, Record
from .chunks import Pace, chunks_of
from .pickling import Sealed, opened, sealed
from .rounds import MANY, Engine, Piece, Round
from .routing import Census, Report, split_task
from .shared_state import check_it_is_a_cache
from .suspects import Suspects
from .tasks import Outcome, Task, TaskFunction, TaskResult, Work, opened_work

Wait: TypeAlias = Callable[[], Outcome]
BYTES_PER_PARTITION = 2**27
LONG_CHUNK_SECONDS = 10.0
_LARGE_OUTCOME_BYTES = 2**18


def map_task(round: Round, records: Iterable[Record]) -> TaskResult:
    if round.reduce_side is None:
        return pairs_for_later(round.shuffle(round.map_side(records)))
    return piece_for_later(piece_of(round, records))


def piece_of(round: Round, records: Iterable[Record]) -> Piece:
    """Map a chunk, and sort its own pairs, so that each of its keys travels once."""
    return Piece.of(round.shuffle(round.map_side(records)))


def piece_for_later(piece: Piece) -> TaskResult:
    return TaskResult([piece], Report(piece.keys, piece.sizes()))


def reduce_task(round: Round, *pieces: Piece) -> TaskResult:
    assert round.reduce_side is not None
    return pairs_for_later(round.reduce_side(round.merge(pieces)))


def pairs_for_later(pairs: list[Pair]) -> TaskResult:
    return TaskResult([pairs], report=len(pairs))


def cache_trial_task(work: Sealed, first_count: int, *inputs: Any) -> TaskResult:
    copies = list(map(sealed, inputs))
    first, second = copies[:first_count], copies[first_count:]
    check_it_is_a_cache(lambda: opened_work(work).function, first, second)
    return TaskResult([])


class Held(NamedTuple):
    """A round's pairs, in order, as the outputs of its last tasks. Nobody has opened them yet."""

    outputs: list[Any]
    lengths: list[int]  # How many pairs each holds.


def held(outcomes: Iterable[Outcome]) -> Held:
    done = list(outcomes)
    return Held([each.outputs[0] for each in done], [opened(each.report) for each in done])


@dataclass
class Parallel(Engine):
    """An engine with workers. A subclass says how a task reaches one."""

    workers: int
    chunk_size: int | None
    seconds_per_chunk: ClassVar[float] = 2.0
    partitions_per_worker: ClassVar[int] = 2
    may_map_again: ClassVar[bool] = False  # To replace a piece that was lost with its worker.

    @abstractmethod
    def start(self, task: Task) -> Wait:
        """Hand a task to a worker, and give a function that waits for its outcome."""

    def run(self, round: Round, data: Any) -> Any:
        mapped = self.run_on_chunks("map", partial(map_task, round), data)
        return held(mapped) if round.reduce_side is None else self.reduce_apart(round, mapped)

    def reduce_apart(self, round: Round, mapped: Iterable[Outcome]) -> Held:
        """Steps 2 to 4 of the plan."""
        return held(self.run_tasks("reduce", partial(reduce_task, round), self.route(mapped)))

    def collect(self, data: Any) -> list[Pair]:
        if not isinstance(data, Held):
            return super().collect(data)
        return list(concat(map(opened, self.fetched(data.outputs))))

    def fetched(self, outputs: Sequence[Any]) -> Iterable[Any]:
        """Bring tasks' outputs to the caller, if they have stayed on the workers."""
        return outputs

    def route(self, mapped: Iterable[Outcome]) -> list[tuple[Any, ...]]:
        """Turn a piece from each map task into the pieces for each reduce task."""
        census, numbered, size = Census(), [], 0
        for outcome in mapped:
            numbers = census.add(*opened(outcome.report))
            report = outcome.report if self.may_map_again else None
            numbered.append((outcome.outputs[0], numbers, report))
            size += outcome.size
        # Many keys even out, and each further partition would make the next round send them again.
        per_worker = 1 if len(census.numbers) > MANY else self.partitions_per_worker
        edges = census.edges(max(per_worker * self.workers, size // BYTES_PER_PARTITION))
        split = self.run_tasks("split", partial(split_task, edges), numbered)
        return list(zip(*(outcome.outputs for outcome in split)))

    def run_on_chunks(self, side: str, function: TaskFunction, data: Any) -> Iterator[Outcome]:
        """Run a task on each chunk of the data. How long they take sets the size of later ones."""
        if isinstance(data, Held):
            return self.run_tasks(side, function, zip(data.outputs))
        pace = Pace(self.workers, self.seconds_per_chunk, self.chunk_size)

        def timed(outcome: Outcome) -> Outcome:
            if outcome.size > _LARGE_OUTCOME_BYTES:  # Each further chunk would send its keys again.
                pace.seconds_per_chunk = LONG_CHUNK_SECONDS
            # A chunk is also long enough once its output would fill a partition.
            fullness = outcome.size / BYTES_PER_PARTITION
            pace.learn(max(outcome.seconds, pace.seconds_per_chunk * fullness))
            pace.workers = self.workers
            return outcome

        return map(timed, self.run_tasks(side, function, zip(chunks_of(data, pace))))

    def run_tasks(
        self, side: str, function: TaskFunction, inputs: Iterable[tuple[Any, ...]]
    ) -> Iterator[Outcome]:
        """Run a task on each tuple of inputs, and give the outcomes in order."""
        watcher, events = current_watch()
        work = Work(side, function, watcher)
        finished = self._in_order(Task(work, each) for each in inputs)
        return (outcome.delivered(events) for outcome in self._sharing_nothing(finished))

    def _in_order(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
        """Keep one task in hand and one waiting for each worker, so as never to read far ahead."""
        started: deque[tuple[Task, Wait]] = deque()

        def finish_oldest() -> tuple[Task, Outcome]:
            task, wait = started.popleft()
            return task, wait()

        for task in tasks:
            started.append((task, self.start(task)))
            if len(started) >= 2 * self.workers:
                yield finish_oldest()
        while started:
            yield finish_oldest()

    def _sharing_nothing(self, finished: Iterable[tuple[Task, Outcome]]) -> Iterator[Outcome]:
        """Pass outcomes on, and try the tasks that change a variable, to see if it is a cache."""
        suspects = Suspects()
        for task, outcome in finished:
            for first, second in suspects.trials_after(task, outcome.changed):
                self._try_for_a_cache(first, second)
            yield outcome
        if last := suspects.awaiting_next:
            self._try_for_a_cache(last, last)

    def _try_for_a_cache(self, first: Task, second: Task) -> None:
        trial = partial(cache_trial_task, first.work.sealed, len(first.inputs))
        outcome = self.start(Task(Work("trial", trial, None), [*first.inputs, *second.inputs]))()
        replace(outcome, stdout="", stderr="").delivered([])
