"""Refuse keys that would fill one bucket here and several on workers."""

from collections.abc import Collection
from itertools import chain
from operator import eq
from typing import Any

from ..backends.pickling import opened, sealed
from ..backends.tags import is_tag
from ..common.errors import MapReduceError
from ..common.text import short
from ..common.types import Key

_SAFE = frozenset({str, int, bool, bytes, type(None)})
_CONTAINERS = frozenset({tuple, frozenset})


def check_keys(keys: Collection[Key]) -> None:
    """Raise unless every key equals its own copy.

    >>> check_keys(["a", (1.5, None)])
    """
    if not _survive_copying(keys):
        key = next(key for key in keys if not _survive_copying([key]))
        raise MapReduceError(
            f"sort_into_buckets: the key {short(key)} would not equal its own copy, so its pairs "
            "could never meet in one bucket. Use a string, a number other than NaN, None, "
            "a tuple of those or a frozen dataclass."
        )


def check_hashable(key: Key) -> None:
    try:
        hash(key)
    except TypeError:
        raise MapReduceError(
            f"sort_into_buckets: {short(key)} cannot be a key, because it is not hashable. "
            "Use a tuple, such as tuple(items) for a list or tuple(sorted(d.items())) for a dict."
        ) from None


def _survive_copying(keys: Collection[Key]) -> bool:
    """Judge in bulk, by type, so that millions of ordinary keys cost next to nothing."""
    kinds = set(map(type, keys))
    for kind in kinds - _SAFE:
        some = keys if len(kinds) == 1 else [key for key in keys if type(key) is kind]
        if not _survive_as(kind, some):
            return False
    return True


def _survive_as(kind: type, keys: Collection[Any]) -> bool:
    if kind in _CONTAINERS:
        parts = chain.from_iterable
        return _SAFE.issuperset(map(type, parts(keys))) or _survive_copying(list(parts(keys)))
    if kind is float:
        return all(map(eq, keys, keys))
    if kind is object or any(map(is_tag, keys)):  # Only a job with workers would know those.
        return False
    try:
        return all(map(eq, keys, opened(sealed(list(keys)))))
    except Exception:  # It cannot be copied at all.
        return False
