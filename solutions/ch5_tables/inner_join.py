"""Join two tables on their keys.

`left` and `right` are lists of (key, value). Return a list, in any order, with
(key, (left_value, right_value)) for every left row and right row that share a
key. Keys and whole rows may repeat, and each repeat matches again. A value may
be anything, None included.

>>> ages = [("ann", 31), ("bo", 27)]
>>> pets = [("ann", "cat"), ("ann", "dog"), ("cy", "eel")]
>>> sorted(inner_join(ages, pets))
[('ann', (31, 'cat')), ('ann', (31, 'dog'))]
"""

from itertools import product
from typing import Any

from mapreduce_fp import group_step


def matches(key, tagged):
    lefts = [value for side, value in tagged if side == "left"]
    rights = [value for side, value in tagged if side == "right"]
    return [(key, both) for both in product(lefts, rights)]


def inner_join(
    left: list[tuple[str, Any]], right: list[tuple[str, Any]]
) -> list[tuple[str, tuple[Any, Any]]]:
    rows = [(key, ("left", value)) for key, value in left]
    rows += [(key, ("right", value)) for key, value in right]
    return group_step(matches)(rows)
