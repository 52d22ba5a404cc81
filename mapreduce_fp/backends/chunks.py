"""Cut data into chunks whose size follows from how long the earlier ones took.

Every chunk sends its keys again, so light work wants few chunks. Heavy work wants many, so
that all the workers finish together. The first chunks are small, and measure which it is.
"""

import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import ceil
from typing import Any

from ..common.copies import copy_of_record
from ..common.types import Record
from .rounds import Splittable

_FEW_RECORDS, _FEW_BYTES = 20_000, 10**6
_MOST_STREAMED = 2**16
_MOST_BYTES_HELD = 2**24
_LARGEST_FIRST_CHUNK = 2**20
_MOST_GROWTH = 64
_SHORTEST_SECONDS = 0.05


@dataclass
class Pace:
    """How large the next chunk should be, in records, or in bytes for files."""

    workers: int
    seconds_per_chunk: float
    fixed_size: int | None = None
    best_size: int | None = None
    speed: float = 0.0  # How much of the data a worker gets through in a second.
    sizes_under_way: deque[int] = field(default_factory=deque)

    def learn(self, seconds: float) -> None:
        """Hear how long the oldest chunk took. Do not trust a small one too far."""
        size = self.sizes_under_way.popleft()
        self.speed = size / max(seconds, 1e-9)
        self.best_size = min(ceil(self.speed * self.seconds_per_chunk), _MOST_GROWTH * size)


def chunks_of(data: Iterable[Record], pace: Pace) -> Iterator[Iterable[Record]]:
    """Cut data lazily, so that each chunk gains from what the pace has learnt by then.

    >>> list(chunks_of(range(5), Pace(2, 1.0, fixed_size=2)))
    [[0, 1], [2, 3], [4]]
    """
    in_memory = isinstance(data, list | tuple | range)
    if pace.fixed_size is None and (in_memory or _workers_can_read(data)):
        return _slices(data, pace)
    return _batches(records_of(data), pace)


def records_of(data: Iterable[Record]) -> Iterator[Record]:
    """Give records that stay as they are when later ones are taken.

    An iterator may fill the same list or dict again for each record, and the groups of
    itertools.groupby are empty once it has moved on.

    >>> from itertools import groupby
    >>> [(key, list(group)) for key, group in list(records_of(groupby("aab")))]
    [('a', ['a', 'a']), ('b', ['b'])]
    """
    return map(copy_of_record, data) if isinstance(data, Iterator) else iter(data)


def _workers_can_read(data: Iterable[Record]) -> bool:
    """A pipe, or one file that is most of the input and cannot be cut, is read by the caller."""
    if not isinstance(data, Splittable):
        return False
    return data.shared and data.largest_unsplittable < 0.75 * data.size


def _slices(data: Any, pace: Pace) -> Iterator[Iterable[Record]]:
    """Cut waves of equal chunks, one for each worker, that come out even at the end."""
    total, few = (
        (data.size, _FEW_BYTES) if isinstance(data, Splittable) else (len(data), _FEW_RECORDS)
    )
    start = 0
    while start < total:
        size = pace.best_size or min(ceil(total / (64 * pace.workers)), _LARGEST_FIRST_CHUNK)
        if total <= few:
            size = min(size, _careful_size(total, total - start, pace))
        if isinstance(data, list | tuple):
            size = min(size, 2 * _how_many_fit(data[start]))
        waves = ceil((total - start) / (size * pace.workers))
        size = ceil((total - start) / (waves * pace.workers))
        for _ in range(pace.workers):
            if start < total:
                records, stop = _cut(data, start, min(start + size, total))
                pace.sizes_under_way.append(stop - start)
                yield records
                start = stop


def _careful_size(total: int, left: int, pace: Pace) -> int:
    """A few records may differ widely in cost, so keep several waves, and end with short ones."""
    half_the_rest = max(left / (2 * pace.workers), pace.speed * _SHORTEST_SECONDS)
    return ceil(min(total / (4 * pace.workers), half_the_rest))


def _cut(data: Sequence[Record] | Splittable, start: int, stop: int) -> tuple[Any, int]:
    return data.cut(start, stop) if isinstance(data, Splittable) else (data[start:stop], stop)


def _batches(records: Iterator[Record], pace: Pace) -> Iterator[list[Record]]:
    seen, largest = 0, 1
    while batch := list(islice(records, pace.fixed_size or min(pace.best_size or 1, largest))):
        seen += len(batch)
        # Never more than has been seen so far, since the end may be near.
        largest = min(seen, _MOST_STREAMED, _how_many_fit(batch[-1]))
        pace.sizes_under_way.append(len(batch))
        yield batch


def _how_many_fit(record: Record) -> int:
    parts = record[:8] if isinstance(record, tuple) else ()
    return ceil(_MOST_BYTES_HELD / sum(map(sys.getsizeof, (record, *parts))))
