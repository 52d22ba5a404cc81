"""Read what a function's code does with its names, without running it or needing its source."""

import dis
from collections.abc import Collection
from functools import lru_cache
from types import CodeType

from toolz import groupby, mapcat, sliding_window

_STORING_METHODS = {"add", "append", "discard", "extend", "update"}
_SUMMARIES = ("sum", "len", "max", "min", "mean", "median")


def codes_in(code: CodeType) -> list[CodeType]:
    """Give some code, and that of the functions, lambdas and comprehensions inside it."""
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [code, *mapcat(codes_in, inner)]


@lru_cache(maxsize=1000)
def instructions_of(code: CodeType) -> tuple[dis.Instruction, ...]:
    return tuple(mapcat(dis.get_instructions, codes_in(code)))


def names_in(code: CodeType, operations: Collection[str]) -> list[str]:
    """Give what some operations work on.

    >>> names_in((lambda line: len(line.split())).__code__, ["LOAD_GLOBAL"])
    ['len']
    """
    found = (step.argval for step in instructions_of(code) if step.opname in operations)
    return list(dict.fromkeys(name for name in found if isinstance(name, str)))


def reads(code: CodeType, name: str) -> bool:
    """Tell whether code looks at an outer variable, other than to store something in it.

    >>> [reads(f.__code__, "seen") for f in (lambda x: seen.add(x), lambda x: x in seen)]
    [False, True]
    """

    def start(step: dis.Instruction) -> object:
        return step.positions and (step.positions.lineno, step.positions.col_offset)

    def loads(step: dis.Instruction) -> bool:
        return step.opname in ("LOAD_GLOBAL", "LOAD_DEREF") and step.argval == name

    def stores(step: dis.Instruction) -> bool:
        is_method = step.opname in ("LOAD_METHOD", "LOAD_ATTR")
        return step.opname == "STORE_SUBSCR" or (is_method and step.argval in _STORING_METHODS)

    # The parts of an expression such as table[key].add(x) all start where its variable does.
    expressions = groupby(start, instructions_of(code)).values()
    return any(any(map(loads, steps)) and not any(map(stores, steps)) for steps in expressions)


def only_summarises(code: CodeType, name: str) -> bool:
    """Tell whether a parameter is used, and only ever as in sum(values) or len(values)."""
    steps = instructions_of(code)
    uses = [
        before.argval in _SUMMARIES and step.argrepr == name and "CALL" in after.opname
        for before, step, after in sliding_window(3, (s for s in steps if s.opname != "PUSH_NULL"))
        if _loads_parameter(step, name)
    ]
    return bool(uses) and all(uses)


def has_branches(code: CodeType) -> bool:
    return any("_IF_" in step.opname for step in instructions_of(code))


def uses_parameter(code: CodeType, name: str) -> bool:
    return any(_loads_parameter(step, name) for step in instructions_of(code))


def _loads_parameter(step: dis.Instruction, name: str) -> bool:
    return "LOAD" in step.opname and name in step.argrepr.split(", ")  # One step may load two.
