"""The map step, with care: check what each call gives back, and say which call failed."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from toolz import concat, partition_all

from ..common.hook import watched
from ..common.text import short
from ..common.types import Mapper, Pair, Pairs, Record
from .explanations import explain_mapper
from .pairs import as_pairs, as_tuples, checked_pairs


def careful(mapper: Mapper) -> Mapper:
    """Give a mapper that does the same, but always returns a checked list of pairs.

    >>> careful(lambda n: ((i, n) for i in range(n)))(2)
    [(0, 2), (1, 2)]
    """

    def careful_mapper(record: Record) -> Pairs:
        try:
            return checked_pairs(mapper(record))
        except Exception as error:
            explain_mapper(error, mapper, f"the record {short(record)}")
            raise

    return careful_mapper


@watched("map")
def map_records(mapper: Mapper, records: Iterable[Record], position: int) -> Iterator[Pairs]:
    """Map the records, lazily. The position tells a watcher which of a round's maps this is."""
    return map(careful(mapper), records)


def map_through(mappers: Sequence[Mapper], records: Iterable[Record]) -> Iterator[Pairs]:
    """Run mappers in one pass, each on the pairs of the one before. With none, pass pairs on."""
    if not mappers:
        return map(partial(as_pairs, "sort_into_buckets"), map(list, partition_all(1024, records)))
    mapped = map_records(mappers[0], records, 0)
    for position, mapper in enumerate(mappers[1:], start=1):
        mapped = map_records(mapper, as_tuples(concat(mapped)), position)
    return mapped


@watched("concatenate")
def concatenate(mapped: Iterable[Pairs]) -> list[Pair]:
    """Join lists of pairs into one list. This ends a round that has no shuffle."""
    return list(as_tuples(concat(mapped)))
