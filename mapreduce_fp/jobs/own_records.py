"""Give a mapper copies of its records, if it changes them and two may hold the same list or dict.

The change would otherwise show in both records, but only when they fall into the same task.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from time import perf_counter
from typing import Any

from toolz import isdistinct, mapcat

from ..backends.captured import captured_by
from ..backends.rounds import MANY
from ..common.comparing import surely_equal
from ..common.copies import ATOMS, copy_unless_hashable
from ..common.mutation import shows_a_change
from ..common.types import Mapper, Pairs, Record
from .mapping import map_through

_SECONDS_IN_VAIN = 0.25
_LEVELS_SEARCHED, _PARTS_SEARCHED = 3, 20


def need_copies(mappers: Sequence[Mapper], data: Iterable[Record] | None) -> bool:
    """Judge a round's mappers. After a shuffle there is no data yet, and any pairs may share."""
    if not (data is None or isinstance(data, list | tuple)):
        return False
    if not any(map(shows_a_change, captured_by(mappers).codes)):
        return False
    return data is None or not isdistinct(list(map(id, mapcat(_changeable_parts, data[:MANY]))))


def map_on_copies(mappers: Sequence[Mapper], records: Iterable[Record]) -> Iterator[Pairs]:
    return map_through(mappers, _copies(iter(records)))


def _copies(records: Iterator[Record]) -> Iterator[Record]:
    """Give up if much copying shows no change: every record may hold one huge table, to read."""
    seconds = 0.0
    for record in records:
        start = perf_counter()
        copy = copy_unless_hashable(record)
        seconds += perf_counter() - start
        yield copy
        if not surely_equal(copy, record):  # It has been mapped by now.
            yield from map(copy_unless_hashable, records)
        elif seconds > _SECONDS_IN_VAIN:
            yield from records


def _changeable_parts(value: Any, levels: int = _LEVELS_SEARCHED) -> Iterator[Any]:
    if type(value).__hash__ is None:
        yield value
    if levels and isinstance(value, list | tuple | dict):
        for part in islice(value.values() if isinstance(value, dict) else value, _PARTS_SEARCHED):
            if type(part) not in ATOMS:
                yield from _changeable_parts(part, levels - 1)
