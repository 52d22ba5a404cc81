"""Notice reducers that are not what a fold assumes, and that would give a wrong answer in silence.

A fold assumes that reducer(value, so_far) gives the new result so far, and leaves the value alone.
"""

import inspect
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from types import FunctionType
from typing import Any, TypeVar

from .. import core
from ..backends.rounds import ROUND_NOTES
from ..common.bytecode import has_branches, only_summarises, uses_parameter
from ..common.comparing import definitely_differ
from ..common.copies import ATOMS, copy_unless_hashable, own_copy
from ..common.errors import MapReduceError
from ..common.mutation import only_computes
from ..common.text import name_of, short
from ..common.types import Bucket, Reducer, Value
from ..common.users_code import is_library_file

T = TypeVar("T")
TRIED_BUCKETS, TRIED_VALUES = 16, 12
_HARMLESS_BUILT_INS = (
    operator.add,
    operator.sub,
    operator.mul,
    operator.or_,
    operator.and_,
    max,
    min,
)
_SO_FAR = re.compile(r"(\w+_)?(acc(um\w*)?|so_?far|running|aggregate|agg)(_\w+)?", re.I)
_MAYBE_SO_FAR = re.compile(r"(\w+_)?(total|sum|count|result|res|state|memo|best|out|n)s?", re.I)
_VALUE = re.compile(r"x|v|e|el|each|val|value|item|elem|element|new|next|cur|current|_+", re.I)


def parameters_of(function: Callable[..., Any]) -> list[str]:
    """Give the names of the arguments that are still to be passed, so not a method's self."""
    if function in _HARMLESS_BUILT_INS:
        return []
    try:
        return list(inspect.signature(function).parameters)
    except (ValueError, TypeError):  # Some built-in functions have no signature.
        return []


def wants_all_the_values(reducer: Reducer, base_case: Any) -> bool:
    """Tell a reducer in Hadoop's style, which expects a key and the list of its values.

    >>> wants_all_the_values(lambda word, counts: (word, sum(counts)), [])
    True
    """
    names = parameters_of(reducer)[:2]
    if names == ["key", "values"] or yields(reducer):
        return True
    code = getattr(reducer, "__code__", None)
    starts_empty = isinstance(base_case, list | tuple) and not base_case
    if not (starts_empty and code and len(names) == 2) or _SO_FAR.fullmatch(names[1]):
        return False
    # A fold that starts from an empty list would have to treat that first call differently.
    return only_summarises(code, names[1]) and not has_branches(code)


def yields(function: Callable[..., Any]) -> bool:
    return any(map(inspect.isgeneratorfunction, [function, type(function).__call__]))


def names_look_swapped(reducer: Reducer) -> bool:
    """Tell whether the parameters are named as for functools.reduce, result so far first.

    >>> names_look_swapped(lambda acc, x: acc + 1), names_look_swapped(lambda n, total: total + n)
    (True, False)
    """
    first, second, *_ = [*parameters_of(reducer), "", ""]
    if _names_a_result(second):
        return False
    if _SO_FAR.fullmatch(first):
        return True
    code = getattr(reducer, "__code__", None)
    is_ignored = code and second and not uses_parameter(code, second)
    return bool(_MAYBE_SO_FAR.fullmatch(first) and (_VALUE.fullmatch(second) or is_ignored))


def _names_a_result(name: str) -> bool:
    return bool(_SO_FAR.fullmatch(name) or (name != "n" and _MAYBE_SO_FAR.fullmatch(name)))


def may_change_values(function: Callable[..., Any]) -> bool:
    """Tell whether a reducer or combiner might change a value that it is given. If unsure, yes."""
    if not isinstance(function, FunctionType):
        return function not in _HARMLESS_BUILT_INS
    return not (is_library_file(function.__code__.co_filename) or only_computes(function))


def with_own_values(buckets: Iterable[Bucket]) -> Iterator[Bucket]:
    """Copy each bucket's values, which another key or the caller's input may also hold.

    An object that equals only itself cannot be copied, so refuse it if it is shared and changed.
    """
    sightings: dict[int, _Sighting] = ROUND_NOTES.get({})
    uncopied: list[_Sighting] = []

    def own(value: Value) -> Value:
        copy = copy_unless_hashable(value)
        if copy is value and hasattr(value, "__dict__") and not callable(value):
            if id(value) not in sightings:
                sightings.setdefault(id(value), _Sighting(value, copy_unless_hashable(vars(value))))
            sightings[id(value)].times += 1
            uncopied.append(sightings[id(value)])
        return copy

    for bucket in buckets:
        if ATOMS.issuperset(map(type, bucket.values)):
            yield bucket
            continue
        yield Bucket(bucket.key, [v if type(v) in ATOMS else own(v) for v in bucket.values])
        while uncopied:  # The bucket has been reduced by now.
            uncopied.pop().check()


@dataclass
class _Sighting:
    """An object that has been a value, and its attributes when it was first seen."""

    value: Any
    attributes: dict[str, Any]
    times: int = 0

    def check(self) -> None:
        now = {name: vars(self.value).get(name) for name in self.attributes}
        if self.times > 1 and definitely_differ(self.attributes, now):
            raise MapReduceError(
                f"reduce: one {type(self.value).__name__} object was emitted twice, or under two "
                "keys, and reducing has changed it. Return a new object, or emit a copy each time."
            )


def check_argument_order(reducer: Reducer, base_case: Any, buckets: Sequence[Bucket]) -> None:
    """Refuse a reducer whose names look swapped, if the order that they suggest would matter."""
    for bucket in _spread(buckets, TRIED_BUCKETS):
        values = _spread(bucket.values, TRIED_VALUES)
        try:
            meant = reduce(reducer, own_copy(values), own_copy(base_case))
            got = core.accumulate(reducer, own_copy(base_case), own_copy(values))
        except Exception:  # That proves nothing. A real failure will show in the real run.
            continue
        # As in `lambda count, _: count`, the suggested order may be the senseless one.
        if definitely_differ(meant, got, [values, base_case]) and definitely_differ(
            meant, base_case
        ):
            first, second = parameters_of(reducer)[:2]
            raise MapReduceError(
                f"reduce: {name_of(reducer)} takes ({first}, {second}), but a reducer is called as "
                f"reducer(value, so_far), so its arguments look swapped. It reduces "
                f"{short(values)} to {short(got)}, where its names suggest {short(meant)}. "
                f"Write ({second}, {first})."
            )


def check_returns_its_result(reducer: Reducer, base_case: Any, bucket: Bucket) -> None:
    """Refuse a None that comes from changing the result so far in place, with no return."""
    so_far, returned = own_copy(base_case), None
    with suppress(Exception):
        returned = reducer(own_copy(bucket.values[-1]), so_far)
    if returned is None and definitely_differ(so_far, base_case):
        raise MapReduceError(
            f"reduce: for the key {short(bucket.key)}, the reducer returned None after changing "
            "the result so far in place. It must return the new result so far, and methods such "
            "as append and update return None."
        )


def _spread(items: Sequence[T], count: int) -> list[T]:
    """Pick items evenly, the first and the last among them.

    >>> _spread(range(100), 4), _spread("ab", 4)
    ([0, 33, 66, 99], ['a', 'b'])
    """
    places = {(len(items) - 1) * step // (count - 1) for step in range(count) if items}
    return [items[place] for place in sorted(places)]
