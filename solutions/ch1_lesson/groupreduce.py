"""Reduce every bucket.

Return a list with one pair per bucket, in the order of the buckets. Each key
gets its own deep copy of the base case, as in `reduce_bucket`.

You may use `reduce_bucket`, yours or the library's, but not its `groupreduce`.

>>> buckets = [[("to", 1), ("to", 1)], [("be", 1)]]
>>> groupreduce(lambda value, total: value + total, 0, buckets)
[('to', 2), ('be', 1)]
"""

from collections.abc import Callable
from typing import Any

from mapreduce_fp import reduce_bucket


def groupreduce(
    reducer: Callable[[Any, Any], Any], base_case: Any, buckets: list[list[tuple[Any, Any]]]
) -> list[tuple[Any, Any]]:
    return [reduce_bucket(reducer, base_case, bucket) for bucket in buckets]
