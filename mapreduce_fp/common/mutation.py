"""Read from a function's code whether it changes a value in place, to know when it needs a copy."""

import dis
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


def shows_a_change(code: CodeType) -> bool:
    """Tell whether code plainly changes something, other than a number or a list that it made.

    >>> [shows_a_change(f.__code__) for f in (lambda row: row.pop(), lambda line: line.split())]
    [True, False]
    """
    own = _own_variables(code)

    def changes(before: dis.Instruction, step: dis.Instruction) -> bool:
        if step.opname in _METHOD_OPERATIONS and step.argval in _CHANGING_METHODS:
            is_own = before.opname.startswith("LOAD_FAST") and _names(before)[-1] in own
            return step.is_jump_target or not is_own
        if _is_in_place(before):
            return not (step.opname.startswith("STORE_FAST") and _names(step)[0] in own)
        return step.opname in _STORING_OPERATIONS

    called = names_in(code, ["LOAD_GLOBAL", *_METHOD_OPERATIONS])
    return bool(_CHANGING_FUNCTIONS.intersection(called)) or any(
        changes(before, step) for before, step in pairwise(instructions_of(code))
    )


def _own_variables(code: CodeType) -> set[str]:
    """Give the variables that are only ever assigned as in `total = 0` or `pairs = []`."""
    own, others = set[str](), set[str]()
    for each in codes_in(code):
        others.update(each.co_varnames[: each.co_argcount + each.co_kwonlyargcount])
    for before, step in pairwise(instructions_of(code)):
        if step.opname.startswith("STORE_") and not _is_in_place(before):
            first, *rest = _names(step)
            # At a jump's target, the value may come from somewhere other than the step before.
            (own if _makes_a_value(before) and not step.is_jump_target else others).add(first)
            others.update(rest)
    return own - others


def _is_in_place(step: dis.Instruction) -> bool:
    """Tell += and its kin."""
    return step.opname == "BINARY_OP" and step.argrepr.endswith("=")


def _makes_a_value(step: dis.Instruction) -> bool:
    if step.opname in ("LOAD_CONST", "LOAD_SMALL_INT"):
        return isinstance(step.argval, int | float)
    return step.opname == "BUILD_LIST"


def _names(step: dis.Instruction) -> list[str]:
    return step.argrepr.split(", ")  # One step may work on two variables.
