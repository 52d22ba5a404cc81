"""Turn functions and data into bytes that mean the same in another process."""

import io
import marshal
import pickle
import sys
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, is_dataclass
from functools import cache, cached_property, lru_cache, partial
from importlib import import_module
from types import CodeType, FunctionType
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

import cloudpickle
from toolz import concat

from ..common.errors import MapReduceError
from ..common.text import name_of, short
from ..common.types import Key
from ..common.users_code import is_users_file
from .tags import is_of_a_tags_class, recipe_for_a_tag

_KEYS_IN_A_BATCH = 2_000
_RANDOM_MODULES = {"Random": "random", "RandomState": "numpy.random"}
_CachedFunction = type(cache(print))
# A class that no import can find travels whole, with a token by which its home knows it again.
_TOKENS: WeakKeyDictionary[type, bytes] = WeakKeyDictionary()
_OWN_CLASSES: WeakValueDictionary[bytes, type] = WeakValueDictionary()


@dataclass(frozen=True)
class Sealed:
    """A pickled value."""

    data: bytes

    def __len__(self) -> int:
        return len(self.data)


def sealed(value: Any) -> Sealed:
    """Pickle a value, unless it is sealed already."""
    return value if isinstance(value, Sealed) else Sealed(dumps(value))


def opened(value: Any) -> Any:
    """Unpickle a value, if it is sealed.

    >>> opened(sealed([1, 2])), opened([1, 2])
    ([1, 2], [1, 2])
    """
    try:
        return pickle.loads(value.data) if isinstance(value, Sealed) else value
    except ModuleNotFoundError as error:
        raise MapReduceError(
            f"backend: a worker cannot import the module {error.name!r}, which the job uses. "
            f"Install it for the worker's Python, {sys.executable}."
        ) from None


@dataclass(frozen=True)
class InBatches:
    """Keys that are pickled a batch at a time, and come out as one list.

    Pickle keeps a table of every string and tuple that it has written, to notice those that are
    shared. With a million keys, that table takes most of the time. Values are not sent this way,
    since many of them may share one large object, which each batch would then copy.

    >>> opened(sealed(InBatches(["to", "be"])))
    ['to', 'be']
    """

    keys: list[Key]

    def __reduce__(self) -> tuple[Any, ...]:
        starts = range(0, len(self.keys), _KEYS_IN_A_BATCH)
        return (_joined, ([dumps(self.keys[at : at + _KEYS_IN_A_BATCH]) for at in starts],))


def _joined(batches: Sequence[bytes]) -> list[Key]:
    return list(concat(map(pickle.loads, batches)))


class _DataPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Leaves a class alone when it comes home, where cloudpickle would overwrite its methods."""

    classes_under_way: tuple[type, ...] = ()

    def reducer_override(self, thing: Any) -> Any:
        if type(thing) is CodeType:  # cloudpickle would drop the file name from tracebacks.
            return (marshal.loads, (marshal.dumps(thing),))
        if recipe := recipe_for_a_tag(thing):
            return recipe
        if isinstance(thing, _CachedFunction) and _cannot_be_imported(thing.__wrapped__):
            return (_cached, (thing.__wrapped__, thing.cache_parameters()))
        if type(thing) is cached_property:  # In Python 3.11, it holds a lock.
            return (cached_property, (thing.func,), {"attrname": thing.attrname})
        module = _RANDOM_MODULES.get(type(thing).__name__)
        if module in sys.modules and thing is _generator_of(module):
            return (_generator_of, (module,))  # With a copy of it, every task would draw alike.
        recipe = super().reducer_override(thing)
        travels_whole = isinstance(thing, type) and recipe is not NotImplemented
        if travels_whole and thing not in self.classes_under_way:
            if thing not in _TOKENS:
                _TOKENS[thing] = token = uuid.uuid4().bytes
                _OWN_CLASSES[token] = thing
            whole = _dumps(type(self), thing, (*self.classes_under_way, thing))
            return (_own_class_or_copy, (_TOKENS[thing], whole))
        return recipe


def _generator_of(module: str) -> Any:
    """Give this process's hidden generator, whose methods are the module's functions."""
    return import_module(module).random.__self__


def _own_class_or_copy(token: bytes, whole: bytes) -> type:
    found: type = _OWN_CLASSES.get(token) or pickle.loads(whole)
    _TOKENS[found] = token
    return found


class _CodePickler(_DataPickler):
    """Also sends the functions of the user's own modules as they are now, not as on disk."""

    def reducer_override(self, thing: Any) -> Any:
        if type(thing) is FunctionType and _is_in_users_module(thing):
            thing = _twin(thing)  # No import finds the twin, so cloudpickle sends it whole.
        return super().reducer_override(thing)


class _StatePickler(_DataPickler):
    """Treats a tag as any object. Its pickles would otherwise open as one, and hide a change."""

    def reducer_override(self, thing: Any) -> Any:
        return NotImplemented if is_of_a_tags_class(thing) else super().reducer_override(thing)


def _is_in_users_module(function: FunctionType) -> bool:
    file = function.__globals__.get("__file__")
    return file is not None and is_users_file(file)


def _cannot_be_imported(function: Any) -> bool:
    return function.__module__ == "__main__" or "<locals>" in function.__qualname__


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    """Make a @cache function again, since pickle would look for it in the worker's __main__."""
    return lru_cache(**parameters)(function)


def _twin(f: FunctionType) -> FunctionType:
    twin = FunctionType(f.__code__, f.__globals__, f.__name__, f.__defaults__, f.__closure__)
    twin.__kwdefaults__, twin.__qualname__ = f.__kwdefaults__, f.__qualname__
    twin.__dict__.update(f.__dict__)
    return twin


def _dumps(kind: type[_DataPickler], value: Any, classes_under_way: tuple[type, ...] = ()) -> bytes:
    file = io.BytesIO()
    pickler = kind(file)
    pickler.classes_under_way = classes_under_way
    pickler.dump(value)
    return file.getvalue()


def dumps(value: Any) -> bytes:
    """Pickle data, or say which part of it cannot leave this process."""
    try:
        return _dumps(_DataPickler, value)
    except Exception as error:
        if isinstance(error, RecursionError) or isinstance(error.__cause__, RecursionError):
            raise MapReduceError(
                "backend: a record or a value is nested too deeply to be sent between processes. "
                "Flatten it, or use backend='serial' or 'threads'."
            ) from None
        culprit = _culprit(value)
        what = f"the function {name_of(culprit)}" if callable(culprit) else short(culprit)
        raise MapReduceError(
            f"backend: {what} cannot be sent between processes ({error}). Keep locks, open files "
            "and generators out of records, results and the variables that a function uses, "
            "or use backend='threads'."
        ) from None


def can_send(value: Any) -> bool:
    with suppress(Exception):
        return bool(_dumps(_DataPickler, value))
    return False


def dumps_code(function: Any) -> bytes:
    """Pickle a function. One whose module holds a lock, say, is left for workers to import."""
    with suppress(Exception):
        return _dumps(_CodePickler, function)
    return dumps(function)


def sealed_state(value: Any) -> Sealed:
    """Pickle a value only to compare it later with what it has become."""
    return Sealed(_dumps(_StatePickler, value))


def _culprit(value: Any) -> Any:
    """Find the smallest part that cannot be pickled."""
    parts = (*value.args, *value.keywords.values()) if isinstance(value, partial) else value
    parts = list(vars(value).values()) if is_dataclass(value) else parts
    for part in parts if isinstance(parts, list | tuple) else ():
        if not can_send(part):
            return _culprit(part)
    return value
