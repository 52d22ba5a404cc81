"""The shuffle, with care: the lesson's sort_into_buckets, after a combiner if there is one."""

from collections.abc import Iterable, Sequence
from itertools import starmap

from .. import core
from ..backends.rounds import MANY, Piece
from ..common.hook import watched
from ..common.types import Bucket, Combined, Combiner, Key, Pairs, Value
from .combiners import combine
from .explanations import call_core
from .keys import check_keys


@watched("sort_into_buckets")
def shuffle(mapped: Iterable[Pairs], combiner: Combiner | None = None) -> Sequence[Bucket]:
    """Sort checked lists of pairs into buckets."""
    if combiner is None:
        buckets = call_core(core.sort_into_buckets, mapped)
        check_keys([bucket.key for bucket in buckets])
        return buckets
    value_of = combine(combiner, mapped)
    check_keys(value_of)
    return _one_value_each(value_of)


@watched("merge")
def merge(pieces: Iterable[Piece], combiner: Combiner | None = None) -> Sequence[Bucket]:
    """Join the buckets of several chunks, in order, as if one shuffle had seen all their pairs.

    >>> merge([Piece(["to", "be"], [[1], [2]]), Piece(["to"], [[3]])])
    [[('to', 1), ('to', 3)], [('be', 2)]]
    """
    if combiner is not None:
        return _one_value_each(combine(combiner, map(Piece.pairs, pieces)))
    values_of: dict[Key, list[Value]] = {}
    for piece in pieces:
        for key, values in zip(piece.keys, piece.values):
            earlier = values_of.setdefault(key, values)
            if earlier is not values:
                earlier += values
    return list(starmap(Bucket, values_of.items()))


def _one_value_each(value_of: dict[Key, Value]) -> Sequence[Bucket]:
    if len(value_of) > MANY:  # A bucket around each value would cost more than reducing it.
        return Combined(list(value_of), list(value_of.values()))
    return core.sort_into_buckets([value_of.items()])
