"""Combiners: merge a key's values as they arrive, so that the shuffle has fewer to move."""

from collections.abc import Iterable
from typing import Any

from toolz import concat

from ..common.comparing import compares_by_identity
from ..common.copies import ATOMS, copy_unless_hashable, own_copy
from ..common.types import Combined, Combiner, Key, Pair, Pairs, Reducer, Value
from .combiner_law import LawTester, SpotChecked
from .explanations import explain_combiner, explain_reducer, name_key
from .keys import check_hashable
from .reducers import may_change_values


def combine(combiner: Combiner, mapped: Iterable[Pairs]) -> dict[Key, Value]:
    """Merge each key's values as they arrive.

    >>> combine(max, [[("a", 1), ("b", 5)], [("a", 3)]])
    {'a': 3, 'b': 5}
    """
    tester = LawTester(combiner if isinstance(combiner, SpotChecked) else None)
    combiner = combiner.combiner if isinstance(combiner, SpotChecked) else combiner
    copying = may_change_values(combiner)
    merged: dict[Key, Value] = {}
    nothing = object()
    # The tester says which merges it needs next. Asking it about each would double the time.
    merges_to_skip, value_to_skip = 0, nothing
    for key, value in concat(mapped):
        try:
            earlier = merged.get(key, nothing)
        except TypeError:
            check_hashable(key)
            raise
        if earlier is nothing:  # Keep a copy, since the combiner or reducer may work in place.
            merged[key] = value if type(value) in ATOMS else own_copy(value)
            continue
        if value is not value_to_skip:  # A word count's values are all 1, and soon skip this.
            if copying and type(value) not in ATOMS:
                value = (own_copy if compares_by_identity(value) else copy_unless_hashable)(value)
            merges_to_skip -= 1
            if merges_to_skip < 0:
                merges_to_skip, value_to_skip = tester.test(key, earlier, value)
        try:
            merged[key] = combiner(earlier, value)
        except Exception as error:
            explain_combiner(error, combiner, key, earlier, value)
            raise
    tester.test_totals(merged)
    return merged


def reduce_combined(reducer: Reducer, base_case: Any, buckets: Combined) -> list[Pair]:
    """The one shortcut past core.py: with one value for each of many keys, a fold is one call.

    >>> reduce_combined(max, 4, Combined(["a", "b"], [3, 5]))
    [('a', 4), ('b', 5)]
    """
    pairs, can_share = [], type(base_case) in ATOMS
    for key, value in zip(buckets.keys, buckets.values):
        so_far = base_case if can_share else own_copy(base_case)
        try:
            pairs.append((key, reducer(value, so_far)))
        except Exception as error:
            explain_reducer(error, reducer, value, so_far, base_case)
            name_key(error, "reduce_bucket", key)
            raise
    return pairs
