"""Read from a function's code whether it changes a value in place, to know when it needs a copy."""

import dis
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FunctionType

from .bytecode import codes_in, instructions_of, names_in

_STORING_OPERATIONS = ("STORE_ATTR", "DELETE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "DELETE_SUBSCR")
_METHOD_OPERATIONS = ("LOAD_ATTR", "LOAD_METHOD")
_CHANGING_METHODS = {
    *("append", "appendleft", "extend", "extendleft", "insert", "add", "setdefault", "update"),
    *("clear", "discard", "pop", "popitem", "popleft", "remove", "subtract"),
    *("difference_update", "intersection_update", "symmetric_difference_update"),
    *("fill", "move_to_end", "reverse", "rotate", "sort"),
}
_CHANGING_FUNCTIONS = {"heapify", "heappop", "heappush", "insort", "shuffle", "setattr", "delattr"}


def only_computes(function: FunctionType) -> bool:
    """Tell whether a function surely changes nothing: it has only operators and built-in calls.

    >>> only_computes(lambda a, b: max(a, b + [1])), only_computes(lambda a, b: a.extend(b))
    (True, False)
    """
    code = function.__code__
    names = names_in(code, ["LOAD_GLOBAL"])
    outer = [function.__globals__[name] for name in names if name in function.__globals__]
    try:
        outer += [cell.cell_contents for cell in function.__closure__ or ()]
    except ValueError:  # One has not been assigned yet.
        return False
    return not (
        any(not isinstance(value, int | float | str) for value in outer)
        or "getattr" in names
        or names_in(code, _METHOD_OPERATIONS)
        or shows_a_change(code)
    )


@lru_cache(maxsize=1000)
def shows_a_change(code: CodeType) -> bool:
    """Tell whether code has a statement or a call that changes something in place.

    Adding to a number or a list of its own, as in `total += 1` or `pairs.append(pair)`, does not
    count. Every assignment to an item or an attribute does.

    >>> [shows_a_change(f.__code__) for f in (lambda row: row.pop(), lambda line: line.split())]
    [True, False]
    """
    own = _own_variables(code)

    def calls_a_changing_method(owner: dis.Instruction, call: dis.Instruction) -> bool:
        is_own = owner.opname.startswith("LOAD_FAST") and _names(owner)[-1] in own
        is_changing = call.opname in _METHOD_OPERATIONS and call.argval in _CHANGING_METHODS
        return is_changing and not (is_own and _only_follows_on(call))

    def adds_in_place(operation: dis.Instruction, store: dis.Instruction) -> bool:
        is_own = store.opname.startswith("STORE_FAST") and _names(store)[0] in own
        return _is_in_place(operation) and not is_own

    steps, called = instructions_of(code), names_in(code, ["LOAD_GLOBAL", *_METHOD_OPERATIONS])
    return (
        any(step.opname in _STORING_OPERATIONS for step in steps)
        or any(name in _CHANGING_FUNCTIONS for name in called)
        or any(calls_a_changing_method(*two) or adds_in_place(*two) for two in pairwise(steps))
    )


def removes_entries(code: CodeType) -> bool:
    """Tell whether code has a way of taking entries out of a dict."""
    methods = names_in(code, _METHOD_OPERATIONS)
    deletes = any(step.opname == "DELETE_SUBSCR" for step in instructions_of(code))
    return deletes or any(name in methods for name in ("clear", "pop", "popitem"))


def _own_variables(code: CodeType) -> set[str]:
    """Give the variables that are only ever assigned as in `total = 0` or `pairs = []`."""
    own, others = set[str](), set[str]()
    for each in codes_in(code):
        others.update(each.co_varnames[: each.co_argcount + each.co_kwonlyargcount])
    for before, step in pairwise(instructions_of(code)):
        if step.opname.startswith("STORE_") and not _is_in_place(before):
            first, *rest = _names(step)
            (own if _makes_a_value(before) and _only_follows_on(step) else others).add(first)
            others.update(rest)
    return own - others


def _only_follows_on(step: dis.Instruction) -> bool:
    """Tell whether a step always works on what the one before gave, unlike after `x or []`."""
    return not step.is_jump_target


def _is_in_place(step: dis.Instruction) -> bool:
    """Tell += and its kin."""
    return step.opname == "BINARY_OP" and step.argrepr.endswith("=")


def _makes_a_value(step: dis.Instruction) -> bool:
    if step.opname in ("LOAD_CONST", "LOAD_SMALL_INT"):
        return isinstance(step.argval, int | float)
    return step.opname == "BUILD_LIST"


def _names(step: dis.Instruction) -> list[str]:
    return step.argrepr.split(", ")  # One step may work on two variables.
