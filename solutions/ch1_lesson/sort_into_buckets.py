"""Bring together the pairs that share a key.

`mapped` is what mapping gives: a list of pairs for each record. Return a list
of buckets, one per key, in the order the keys first appear. A bucket is the
list of that key's pairs, in the order they came.

Despite the name, do not sort: keys may be as mixed as 1, "a" and None. They are
hashable, which means usable as dict keys. Go through `mapped` and each of its
items only once, with `for`: it may later be a `map`, and an item is a generator
when the mapper yields.

Build it yourself: do not call the library's `sort_into_buckets`.

>>> sort_into_buckets([[("to", 1), ("be", 2)], [], [("to", 3)]])
[[('to', 1), ('to', 3)], [('be', 2)]]
"""

from typing import Any

from mapreduce_fp import kv_key


def sort_into_buckets(mapped: list[list[tuple[Any, Any]]]) -> list[list[tuple[Any, Any]]]:
    buckets: dict[Any, list[tuple[Any, Any]]] = {}
    for pairs in mapped:
        for pair in pairs:
            buckets.setdefault(kv_key(pair), []).append(pair)
    return list(buckets.values())
