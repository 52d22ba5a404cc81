"""Keep `value is LEFT` true on a worker, though pickle would give it two copies of LEFT.

A tag is an object that a job's functions use, that equals only itself, and that holds only strings,
numbers and tuples: MISSING = object(), or LEFT = Side("left"). It travels with a token. A worker
keeps one copy for each token, and in the caller a token stands for the original.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from secrets import token_bytes
from typing import Any
from weakref import WeakKeyDictionary, WeakSet, WeakValueDictionary

from ..common.copies import ATOMS
from .captured import Captured, is_users

# A class with one of these has its own idea of how its objects are compared or copied.
_OWN_WAYS = {"__eq__", "__hash__", "__slots__", "__reduce__", "__reduce_ex__", "__getstate__"}
_CLASSES: WeakSet[type] = WeakSet()
_TOKENS: WeakKeyDictionary[Any, bytes] = WeakKeyDictionary()
_ORIGINALS: WeakValueDictionary[bytes, Any] = WeakValueDictionary()
_COPIES: WeakValueDictionary[bytes, Any] = WeakValueDictionary()
_USING_COPIES = ContextVar("using_copies", default=False)
# A bare object() is always a tag. Python cannot refer to one weakly, so these are kept for good.
_BARE_TOKENS: dict[object, bytes] = {}
_BARE_TAGS: dict[bytes, object] = {}


def note_tags(captured: Captured) -> None:
    """In the caller, before anything is sent: give a token to each tag that a job uses."""
    for variable in captured.variables:
        for values in _itself_or_its_items(variable.value):
            plain_classes = set(filter(_is_plain_class, set(map(type, values))))
            _CLASSES.update(plain_classes)
            for value in values if plain_classes else ():
                if type(value) in plain_classes and _holds_simple_values(value):
                    _ORIGINALS[_TOKENS.setdefault(value, token_bytes(16))] = value


@contextmanager
def with_copies_of_tags() -> Iterator[None]:
    """Act as a worker. A simulated one shares the caller's process, but must not share its tags."""
    token = _USING_COPIES.set(True)
    try:
        yield
    finally:
        _USING_COPIES.reset(token)


def is_of_a_tags_class(thing: Any) -> bool:
    return type(thing) in _CLASSES


def is_tag(thing: Any) -> bool:
    return is_of_a_tags_class(thing) and thing in _TOKENS and _holds_simple_values(thing)


def recipe_for_a_tag(thing: Any) -> tuple[Any, ...] | None:
    """Tell pickle how to find a tag again. Give None for anything else."""
    if type(thing) is object:
        token = _BARE_TOKENS.get(thing) or token_bytes(16)
        _BARE_TOKENS[thing], _BARE_TAGS[token] = token, thing
        return (_bare_tag, (token,))
    return (_tag, (_TOKENS[thing], type(thing), vars(thing))) if is_tag(thing) else None


def _itself_or_its_items(value: Any) -> list[Collection[Any]]:
    if isinstance(value, dict):
        return [value.keys(), value.values()]
    return [value if isinstance(value, list | tuple | set | frozenset) else [value]]


def _is_plain_class(kind: type) -> bool:
    classes = kind.__mro__[:-1]  # The last is object.
    return bool(classes) and all(_OWN_WAYS.isdisjoint(vars(c)) and is_users(c) for c in classes)


def _holds_simple_values(thing: Any) -> bool:
    return all(map(_is_simple, vars(thing).values()))


def _is_simple(value: Any) -> bool:
    return type(value) in ATOMS or (type(value) is tuple and all(map(_is_simple, value)))


def _bare_tag(token: bytes) -> object:
    tag = _BARE_TAGS.setdefault(token, object())
    _BARE_TOKENS[tag] = token
    return tag


def _tag(token: bytes, kind: type, attributes: dict[str, Any]) -> Any:
    if token in _ORIGINALS and not _USING_COPIES.get():
        return _ORIGINALS[token]
    copy = _COPIES.setdefault(token, object.__new__(kind))
    object.__setattr__(copy, "__dict__", attributes)  # An earlier job's may be out of date.
    _TOKENS[copy] = token
    _CLASSES.add(kind)
    return copy
