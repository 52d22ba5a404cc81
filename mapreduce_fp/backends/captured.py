"""Find the variables that a job's functions capture: all that they use but for their records."""

import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import partial
from itertools import islice
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from ..common.bytecode import names_in
from ..common.text import name_of
from ..common.users_code import is_library_file, is_users_file

_MOST_ITEMS_SEARCHED = 100  # For functions that are kept in a list or a dict.


class Variable(NamedTuple):
    name: str
    value: Any
    home: str | type | None = None  # The module, by name, or the class that it is set on.


@dataclass
class Captured:
    """The user's variables, the code that reaches them, and the user's modules that it imports."""

    variables: list[Variable] = field(default_factory=list)
    codes: list[CodeType] = field(default_factory=list)
    imports: list[ModuleType] = field(default_factory=list)


def captured_by(function: Any) -> Captured:
    """Follow a function to the user's functions, modules and classes that it leads to.

    >>> rate = 2
    >>> def scale(n, offset=1): return n * rate + offset
    >>> [(each.name, each.value) for each in captured_by(partial(map, scale)).variables]
    [('rate', 2), ('offset', 1)]
    """
    search = _Search()
    search.visit(function)
    while search.visit_attributes():
        pass
    return search.found


@dataclass
class _Search:
    found: Captured = field(default_factory=Captured)
    visited: dict[int, Any] = field(default_factory=dict)
    mentioned: set[str] = field(default_factory=set)  # Names that the code may use as attributes.
    attributes: list[Variable] = field(default_factory=list)  # Those that it has not, so far.

    def note(self, variable: Variable) -> None:
        if not _is_code(variable.value):
            self.found.variables.append(variable)
        self.visit(variable.value)

    def visit(self, thing: Any) -> None:
        if id(thing) in self.visited or isinstance(thing, str | int | float | bytes):
            return
        self.visited[id(thing)] = thing
        if _is_users_function(thing):
            self.visit_users_function(thing)
        elif isinstance(thing, ModuleType | type):
            self.attributes += _attributes_of(thing)
        elif isinstance(thing, partial) and _is_users_function(thing.func):
            self.visit(thing.func)
            for argument in (*thing.args, *thing.keywords.values()):
                self.note(Variable(f"an argument of {name_of(thing)}", argument))
        else:
            owner = thing.__self__ if isinstance(thing, MethodType) else thing
            if callable(thing) and is_users(type(owner)):
                self.found.variables.append(Variable(f"a {type(owner).__name__} object", owner))
            for part in _parts_of(thing):
                self.visit(part)

    def visit_users_function(self, function: FunctionType) -> None:
        code = function.__code__
        self.found.codes.append(code)
        self.mentioned.update(names_in(code, _ATTRIBUTE_OPERATIONS))
        for variable in _variables_of(function):
            self.note(variable)
        for module in map(sys.modules.get, names_in(code, ["IMPORT_NAME"])):
            if module is not None and is_users(module):
                self.found.imports.append(module)
                self.visit(module)

    def visit_attributes(self) -> bool:
        """Take in the attributes that some code has mentioned by now. Say if there were any."""

        def is_used(each: Variable) -> bool:
            is_special_method = each.name.startswith("__") and inspect.isfunction(each.value)
            return is_special_method or (each.name in self.mentioned and each.name[:2] != "__")

        used = list(filter(is_used, self.attributes))
        self.attributes = [each for each in self.attributes if not is_used(each)]
        for variable in used:
            self.note(variable)
        return bool(used)


# A constant counts too, as in getattr(rates, "RATE").
_ATTRIBUTE_OPERATIONS = ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR", "IMPORT_FROM", "LOAD_CONST")


def _variables_of(function: FunctionType) -> Iterator[Variable]:
    code, module = function.__code__, function.__globals__
    for name in names_in(code, ["LOAD_GLOBAL", "STORE_GLOBAL"]):
        if name in module:
            yield Variable(name, module[name], module.get("__name__"))
    yield from _closure_of(function)
    names = reversed(code.co_varnames[: code.co_argcount])
    defaults = dict(zip(names, reversed(function.__defaults__ or ())))
    for name, value in (defaults | (function.__kwdefaults__ or {}) | vars(function)).items():
        yield Variable(name, value)


def _closure_of(function: FunctionType) -> Iterator[Variable]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        try:
            yield Variable(name, cell.cell_contents)
        except ValueError:  # It has not been assigned yet.
            continue


def _attributes_of(holder: ModuleType | type) -> list[Variable]:
    if isinstance(holder, ModuleType):
        items = vars(holder).items() if is_users(holder) else ()
        return [Variable(name, value, holder.__name__) for name, value in items]
    classes = filter(is_users, holder.__mro__)
    return [
        Variable(name, value, home)
        for home in classes
        for name, value in vars(home).items()
        if not isinstance(value, Enum)
    ]


def _parts_of(thing: Any) -> list[Any]:
    """Give the things inside that may lead to the user's functions."""
    match thing:
        case FunctionType():  # A wrapper, such as one of ops or a decorator's.
            is_ours = is_library_file(thing.__code__.co_filename)
            closure = [each.value for each in _closure_of(thing)] if is_ours else []
            return [*closure, vars(thing).get("__wrapped__")]
        case partial():
            return [thing.func, *thing.args, *thing.keywords.values()]
        case MethodType():
            return [thing.__func__, thing.__self__]
        case property():
            return [thing.fget]
        case staticmethod() | classmethod():
            return [thing.__func__]
        case list() | tuple() | dict():
            items = thing.values() if isinstance(thing, dict) else thing
            return [part for part in islice(items, _MOST_ITEMS_SEARCHED) if _may_hold_code(part)]
    attributes = getattr(thing, "__dict__", {}).values()
    return [type(thing), *filter(_may_hold_code, attributes)]


def _may_hold_code(thing: Any) -> bool:
    return callable(thing) or isinstance(thing, tuple)


def _is_code(thing: Any) -> bool:
    is_method = hasattr(type(thing), "__get__") and not isinstance(thing, MethodType | partial)
    return isinstance(thing, ModuleType | type) or is_method


def _is_users_function(thing: Any) -> bool:
    return isinstance(thing, FunctionType) and is_users_file(thing.__code__.co_filename)


def is_users(holder: ModuleType | type) -> bool:
    if isinstance(holder, ModuleType):
        file = vars(holder).get("__file__")
        return is_users_file(file) if file else holder.__name__ == "__main__"
    module = sys.modules.get(holder.__module__)
    # On a worker, __main__ is the pool's own program, but a class from there was the caller's.
    return holder.__module__ == "__main__" or module is None or is_users(module)
