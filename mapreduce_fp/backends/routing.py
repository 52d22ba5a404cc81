"""Send equal keys to the same reduce task, by numbering them in order of first appearance.

A hash would need no numbering, but none that respects == is the same in every process.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, NamedTuple

from ..common.errors import MapReduceError
from ..common.text import short
from ..common.types import Key
from .pickling import InBatches
from .rounds import Piece
from .tasks import TaskResult

_KEY_WEIGHT = 8  # A key is about as much work as this many values.


class Report(NamedTuple):
    """What a map task tells the caller about its piece."""

    keys: list[Key]
    sizes: list[int]

    def __reduce__(self) -> tuple[Any, ...]:
        return (Report, (InBatches(self.keys), self.sizes))


@dataclass
class Census:
    """Every key so far, with its number and its share of the work."""

    numbers: dict[Key, int] = field(default_factory=dict)
    weights: list[int] = field(default_factory=list)

    def add(self, keys: list[Key], sizes: list[int]) -> Sequence[int]:
        """Count one chunk's buckets, and give the number of each of its keys."""
        known, weights = self.numbers, self.weights
        numbers = [known.setdefault(key, len(known)) for key in keys]
        weights += [_KEY_WEIGHT] * (len(known) - len(weights))
        for number, size in zip(numbers, sizes):
            weights[number] += size
        return array("q", numbers)

    def edges(self, partitions: int) -> list[int]:
        """Cut the numbers into at most so many ranges of similar weight. Give where each ends.

        >>> Census(weights=[90, 10, 10, 10, 30, 30]).edges(partitions=2)
        [1, 6]
        """
        totals = list(accumulate(self.weights))
        shares = (totals[-1] * (n + 1) // partitions for n in range(partitions) if totals)
        return sorted({bisect_left(totals, share) + 1 for share in shares})


def split_task(
    edges: list[int], piece: Piece, numbers: Sequence[int], report: Report | None
) -> TaskResult:
    """Split a map task's piece into one for each partition, given the number of each key.

    The report comes along if the chunk may have been mapped again, after a worker's death. Its
    keys may then be in another order, since the mapper may loop over a set.
    """
    if report and report.keys != piece.keys:
        numbers = _renumbered(piece.keys, dict(zip(report.keys, numbers)))
    parts = [piece._replace(keys=[], values=[]) for _ in edges]
    for key, values, number in zip(piece.keys, piece.values, numbers):
        part = parts[bisect_right(edges, number)]
        part.keys.append(key)
        part.values.append(values)
    return TaskResult(parts)


def _renumbered(keys: list[Key], number_of: dict[Key, int]) -> list[int]:
    for key in keys:
        if key not in number_of:
            raise MapReduceError(
                f"map: a chunk was mapped again after a worker died, and gave the new key "
                f"{short(key)}. A mapper must give the same pairs for the same record."
            )
    return [number_of[key] for key in keys]
