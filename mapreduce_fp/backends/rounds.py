"""What a backend is asked to do: run rounds on data."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from typing import Any, NamedTuple

from ..common.collector import lazy_collector
from ..common.types import Bucket, Combined, Key, Pair, Pairs, Record
from .pickling import InBatches

# With more keys or values than this, it matters for speed how they are held and moved.
MANY = 10_000
IN_A_JOB = ContextVar("in_a_job", default=False)
# Where the checks of one round keep their notes. Its tasks share them if they share a process.
ROUND_NOTES: ContextVar[dict[Any, Any]] = ContextVar("round_notes")


class Piece(NamedTuple):
    """The buckets of one chunk, as two lists, which pickle far faster than buckets do."""

    keys: list[Key]
    values: list[Any]  # For each key a list of values or, if values_are_bare, its one value.
    values_are_bare: bool = False

    @staticmethod
    def of(buckets: Sequence[Bucket]) -> "Piece":
        if isinstance(buckets, Combined):
            return Piece(buckets.keys, buckets.values, values_are_bare=True)
        return Piece([bucket.key for bucket in buckets], [bucket.values for bucket in buckets])

    def sizes(self) -> list[int]:
        return [1] * len(self.keys) if self.values_are_bare else list(map(len, self.values))

    def pairs(self) -> Iterator[Pair]:
        if self.values_are_bare:
            return zip(self.keys, self.values)
        return chain.from_iterable(map(Bucket, self.keys, self.values))

    def __reduce__(self) -> tuple[Any, ...]:
        return (Piece, (InBatches(self.keys), self.values, self.values_are_bare))


class Round(NamedTuple):
    """One pass over the data: reduce_side(shuffle(map_side(data))).

    A backend may map and shuffle each chunk of the data apart, and then merge their pieces.
    It may reduce the buckets in chunks too. A round that only maps has no reduce side, and its
    shuffle only concatenates.
    """

    map_side: Callable[[Iterable[Record]], Iterable[Pairs]]
    shuffle: Callable[[Iterable[Pairs]], Any]
    merge: Callable[[Iterable[Piece]], Sequence[Bucket]]
    reduce_side: Callable[[Any], list[Pair]] | None
    has_mapper: bool = True
    combines: bool = False
    is_last: bool = False
    # If the round is just the lesson's mapreduce, this runs all of it with one call.
    run_directly: Callable[[Iterable[Record]], list[Pair]] | None = None


class Splittable(ABC, Iterable[Record]):
    """Data that a worker can fetch for itself, given only a description of its share."""

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of bytes."""

    @property
    @abstractmethod
    def largest_unsplittable(self) -> int:
        """The number of bytes in the largest part that cannot be cut."""

    @property
    @abstractmethod
    def shared(self) -> bool:
        """Whether other processes can read it too, as they cannot a pipe."""

    @abstractmethod
    def cut(self, start: int, stop: int) -> tuple["Splittable", int]:
        """Give the share from start to stop, or further if it must, and where it ends."""

    def pinned(self) -> "Splittable":
        """Give the data as it is now. Reading that fails if the data changes meanwhile."""
        return self


class Engine(ABC):
    """Runs the rounds of one job."""

    @abstractmethod
    def run(self, round: Round, data: Any) -> Any:
        """Run a round on the caller's data, or on what the last round gave."""

    def collect(self, data: Any) -> list[Pair]:
        """Give the caller what the last round gave."""
        pairs: list[Pair] = data
        return pairs


@contextmanager
def in_a_job() -> Iterator[None]:
    """Make jobs that start inside the block serial, and let the shuffle make objects in peace."""
    token = IN_A_JOB.set(True)
    try:
        with lazy_collector():
            yield
    finally:
        IN_A_JOB.reset(token)
