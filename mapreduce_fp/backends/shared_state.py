"""Refuse functions that keep state in what they capture, since every task has its own copy.

A cache changes what it captures too, but harmlessly. To tell the two apart, a task that changed
something is run again: a cache then changes nothing more, and it gives the same pairs whether
it starts empty or full.
"""

import io
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from numbers import Number
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

from ..common.bytecode import names_in, reads
from ..common.comparing import same_contents
from ..common.copies import ATOMS
from ..common.errors import MapReduceError
from ..common.mutation import removes_entries
from .captured import Captured, captured_by, is_users
from .pickling import Sealed, opened, sealed, sealed_state

Snapshot: TypeAlias = dict[str, list[Sealed]]  # Two functions may use one name for two things.


class _TrialRun(NamedTuple):
    outputs: list[Sealed]  # Or, if the task failed, the kind of its error.
    state: Snapshot


def refuse_iterators(captured: Captured) -> None:
    """An iterator can only be used by changing it, and most cannot even be copied."""
    for name, value, _home in captured.variables:
        source = getattr(value, "__self__", value)  # As in next_id = count().__next__.
        is_plain = type(source).__module__ in ("builtins", "itertools")
        if isinstance(source, Iterator) and is_plain and not isinstance(source, io.IOBase):
            raise _refusal(name, source)


def may_keep_state(captured: Captured) -> bool:
    """Tell whether a task might change something that its functions capture. If unsure, yes."""

    def assigned_by(*operations: str) -> set[str]:
        return {name for code in captured.codes for name in names_in(code, operations)}

    nonlocals = assigned_by("STORE_DEREF")
    return bool(assigned_by("STORE_GLOBAL", "STORE_ATTR")) or any(
        type(value) not in ATOMS or name in nonlocals or isinstance(home, type)
        for name, value, home in captured.variables
    )


def snapshot(function: Any) -> Snapshot:
    """Pickle whatever a function captures, to see later whether it has changed."""
    taken = defaultdict(list)
    for name, value, _home in captured_by(function).variables:
        with suppress(Exception):  # A lock, say.
            taken[name].append(sealed_state(value))
    return dict(taken)


def changed(before: Snapshot, after: Snapshot) -> dict[str, int]:
    """Give the name of each variable that differs, with a checksum of what it holds now."""
    return {
        name: crc32(b"".join(value.data for value in values))
        for name, values in after.items()
        if before.get(name) != values
    }


def check_it_is_a_cache(
    fresh_function: Callable[[], Any], first: Sequence[Sealed], second: Sequence[Sealed]
) -> None:
    """Raise unless what a task function changes is a cache. It gets the inputs of two tasks."""

    def fresh_run(inputs: Sequence[Sealed]) -> _TrialRun:
        return _trial_run(fresh_function(), inputs)

    function = fresh_function()
    at_first = snapshot(function)
    once, twice, following = (_trial_run(function, inputs) for inputs in (first, first, second))
    names, captured = list(changed(at_first, once.state)), captured_by(function)
    value_of = {each.name: each.value for each in captured.variables}

    def keeps_changing(name: str) -> bool:
        earlier, later = once.state[name], twice.state.get(name, [])
        return _differ(earlier, later) and not _has_only_evicted(earlier, later, captured)

    def remembers_earlier_records() -> bool:
        """A largest-so-far stops changing too. But a cached number forgets all but the last use."""
        if not all(_is_number(at_first.get(name)) for name in names):
            return False
        backwards = fresh_function()
        alone, after_second = (_trial_run(backwards, inputs) for inputs in (second, first))
        return bool(
            changed(alone.state, following.state) or changed(once.state, after_second.state)
        )

    def affects_the_pairs() -> bool:
        unaffected = fresh_run(second).outputs
        if not (_differ(once.outputs, twice.outputs) or _differ(following.outputs, unaffected)):
            return False
        # A function that uses chance or the clock differs anyway, through no fault of its cache.
        controls = [(once.outputs, first), (unaffected, second)]
        return not any(_differ(outputs, fresh_run(inputs).outputs) for outputs, inputs in controls)

    for name in names:
        if _is_users_data(value_of[name]) and (
            keeps_changing(name) or _is_only_written(name, captured)
        ):
            raise _refusal(name, value_of[name])
    if names and (remembers_earlier_records() or affects_the_pairs()):
        raise _refusal(names[0], value_of[names[0]])


def _trial_run(function: Any, inputs: Sequence[Sealed]) -> _TrialRun:
    try:
        outputs = list(map(sealed, function(*map(opened, inputs)).outputs))
    except Exception as error:
        outputs = [sealed(type(error).__name__)]
    return _TrialRun(outputs, snapshot(function))


def _differ(a: list[Sealed], b: list[Sealed]) -> bool:
    """Equal values may pickle differently, so look again at those whose bytes differ."""
    if a == b:
        return False
    try:
        return not same_contents(list(map(opened, a)), list(map(opened, b)))
    except Exception:
        return False


def _has_only_evicted(earlier: list[Sealed], later: list[Sealed], captured: Captured) -> bool:
    """A dict that drops entries when it is full may hold other keys, but never other values."""
    may_evict = any(map(removes_entries, captured.codes))
    return may_evict and all(map(_agree_on_common_keys, map(opened, earlier), map(opened, later)))


def _agree_on_common_keys(old: Any, new: Any) -> bool:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return False
    common = old.keys() & new.keys()
    return not _differ([sealed(old[key]) for key in common], [sealed(new[key]) for key in common])


def _is_only_written(name: str, captured: Captured) -> bool:
    """A cache is there to be read. What is only written to is meant for someone else."""
    operations = ("LOAD_GLOBAL", "LOAD_DEREF", "STORE_GLOBAL", "STORE_DEREF")
    is_named = any(name in names_in(code, operations) for code in captured.codes)
    return is_named and not any(reads(code, name) for code in captured.codes)


def _is_number(values: list[Sealed] | None) -> bool:
    return bool(values) and all(type(opened(value)) in (int, float) for value in values or [])


def _is_users_data(value: Any) -> bool:
    """An installed package's object, such as a model, may keep counts and buffers of its own."""
    value = getattr(value, "__self__", value)
    module = type(value).__module__
    file = getattr(sys.modules.get(module), "__file__", None)
    is_plain = module.partition(".")[0] in ("builtins", "collections", "numpy")
    return (
        is_plain or isinstance(value, Number | random.Random) or not file or is_users(type(value))
    )


def _refusal(name: str, value: Any) -> MapReduceError:
    kind = type(getattr(value, "__self__", value))
    if "random" in kind.__module__:
        way = "Make a generator for each record, seeded by the record: random.Random(repr(record))."
    elif issubclass(kind, Iterator):
        way = "Pair the records with its items before the job, with enumerate(data) or zip."
    elif issubclass(kind, Number):
        way = "Emit pairs such as ('total', 1), and let a reducer add them up or compare them."
    elif issubclass(kind, set):
        way = "To drop repeats, make the item the key: the shuffle brings equal keys together."
    else:
        way = "Emit those values as pairs, under a key that they share, and let a reducer combine."
    shown = name if " " in name else f"the variable {name!r}"
    return MapReduceError(
        f"backend: the job changes {shown} ({kind.__name__}), but tasks share nothing: each would "
        f"change its own copy, and the others would never see it. {way}"
    )
