"""Keep `value is LEFT` true on a worker, though pickle would give it two copies of LEFT.

A tag is an object that equals only itself, and that a job's functions name but never change:
MISSING = object(), or LEFT = Side("left"). It travels with a token, and each process keeps one
object for each token.
"""

import uuid
from collections.abc import Hashable
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from ..common.bytecode import names_in
from ..common.comparing import compares_by_identity
from ..common.copies import ATOMS
from .captured import Captured, is_users

_SPECIAL = {"__eq__", "__hash__", "__slots__", "__reduce__", "__reduce_ex__", "__getstate__"}
_TOKENS: WeakKeyDictionary[Any, bytes] = WeakKeyDictionary()
_TAGS: WeakValueDictionary[bytes, Any] = WeakValueDictionary()
# A bare object() is always a tag. Python cannot refer to one weakly, so these are kept for good.
_BARE_TOKENS: dict[object, bytes] = {}
_BARE_TAGS: dict[bytes, object] = {}


def note_tags(captured: Captured) -> None:
    """Decide which of a job's variables are tags."""
    codes = [code for code in captured.codes if code.co_name != "__init__"]
    assigned = {name for code in codes for name in names_in(code, ["STORE_ATTR"])}
    for value in (variable.value for variable in captured.variables):
        if not (_is_of_a_plain_class(value) and _holds_only_atoms(value)):
            continue
        if assigned.isdisjoint(vars(value)):
            _TAGS[_TOKENS.setdefault(value, uuid.uuid4().bytes)] = value
        else:
            _TOKENS.pop(value, None)


def recipe_for_a_tag(thing: Any) -> tuple[Any, ...] | None:
    """Tell pickle how to find a tag again. Give None for anything else."""
    if type(thing) is object:
        token = _BARE_TOKENS.get(thing) or uuid.uuid4().bytes
        _BARE_TOKENS[thing], _BARE_TAGS[token] = token, thing
        return (_bare_tag, (token,))
    return (_tag, (_TOKENS[thing], type(thing), vars(thing))) if is_tag(thing) else None


def is_tag(thing: Any) -> bool:
    may_be_known = bool(_TOKENS) and compares_by_identity(thing) and isinstance(thing, Hashable)
    return may_be_known and thing in _TOKENS and _holds_only_atoms(thing)


def _is_of_a_plain_class(value: Any) -> bool:
    """Tell whether the user wrote its class, and left comparing and pickling to Python."""
    classes = type(value).__mro__[:-1]  # The last is object.
    return bool(classes) and all(is_users(c) and _SPECIAL.isdisjoint(vars(c)) for c in classes)


def _holds_only_atoms(value: Any) -> bool:
    return ATOMS.issuperset(map(type, vars(value).values()))


def _bare_tag(token: bytes) -> object:
    tag = _BARE_TAGS.setdefault(token, object())
    _BARE_TOKENS[tag] = token
    return tag


def _tag(token: bytes, kind: type, attributes: dict[str, Any]) -> Any:
    tag = _TAGS.setdefault(token, object.__new__(kind))
    object.__setattr__(tag, "__dict__", attributes)  # It may have changed since the last job.
    _TOKENS[tag] = token
    return tag
