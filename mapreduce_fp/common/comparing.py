"""Compare values, allowing for the rounding that a different order of sums brings."""

import cmath
from collections import deque
from collections.abc import Iterator
from numbers import Number, Rational
from typing import Any

# How far a regrouped sum may move: by a share of itself, or of the largest number that went in.
RESULT_TOLERANCE, OPERAND_TOLERANCE = 1e-6, 1e-11


def alike(a: Any, b: Any, *, relative: float = 0.0, absolute: float = 0.0) -> bool:
    """Like ==, but let floats differ by a tolerance, however deep inside they are.

    >>> alike([0.1 + 0.2], [0.3], relative=1e-9), alike(10**12, 10**12 + 1, relative=1e-9)
    (True, False)
    """

    def close(x: Any, y: Any) -> bool:
        if (x == y) is True:
            return True
        x, y = _as_plain_data(x), _as_plain_data(y)
        match x, y:
            case (list(), list()) | (tuple(), tuple()):
                return len(x) == len(y) and all(map(close, x, y))
            case dict(), dict():
                return x.keys() == y.keys() and all(close(x[key], y[key]) for key in x)
        if (_is_rounded(x) or _is_rounded(y)) and _is_finite(x) and _is_finite(y):
            return cmath.isclose(x, y, rel_tol=relative, abs_tol=absolute)
        return bool(x == y)

    return close(a, b)


def differ_beyond_rounding(a: Any, b: Any, operands: Any = ()) -> bool:
    """Like !=, but forgive what rounding could do to sums of the operands."""
    parts = list(_parts([a, b, operands]))
    largest = max((abs(complex(part)) for part in parts if _is_finite(part)), default=0)
    has_arrays = any(hasattr(part, "dtype") for part in parts)  # Their floats may have few digits.
    slack = largest * (RESULT_TOLERANCE if has_arrays else OPERAND_TOLERANCE)
    return not alike(a, b, relative=RESULT_TOLERANCE, absolute=slack)


def definitely_differ(a: Any, b: Any, operands: Any = ()) -> bool:
    """Tell whether two results differ for certain. NaN and plain objects prove nothing.

    >>> definitely_differ([1], [2]), definitely_differ(object(), object())
    (True, False)
    """
    try:
        return not any(map(_is_unsure, _parts([a, b]))) and differ_beyond_rounding(a, b, operands)
    except Exception:  # Some things, such as tables, will not say whether they are equal.
        return False


def surely_equal(a: Any, b: Any) -> bool:
    """Like ==, but say no for things that give no plain answer, such as arrays."""
    try:
        return bool(a == b)
    except Exception:
        return False


def _is_unsure(value: Any) -> bool:
    if isinstance(value, set | frozenset | dict):  # Keys must match exactly, rounded or not.
        return any(map(_is_rounded, _parts(list(value))))
    return compares_by_identity(value) or (_is_rounded(value) and not _is_finite(value))


def same_contents(a: Any, b: Any) -> bool:
    """Tell whether two copies hold the same, even if they are objects that do not define ==.

    >>> from random import Random
    >>> same_contents([Random(1)], [Random(1)]), same_contents([Random(1)], [Random(2)])
    (True, False)
    """

    def contents(value: Any) -> Any:
        value = _as_plain_data(value)
        if isinstance(value, list | tuple | deque):
            return list(map(contents, value))
        if isinstance(value, dict):
            return {key: contents(part) for key, part in value.items()}
        if compares_by_identity(value) and not callable(value):
            return contents(value.__getstate__())
        return "NaN" if value != value else getattr(value, "__qualname__", value)

    return bool(contents(a) == contents(b))


def holds_nan(value: Any) -> bool:
    """Tell whether a value is, or contains, something like NaN that does not equal itself.

    >>> holds_nan((1, [float("nan")])), holds_nan((1, [2.0]))
    (True, False)
    """
    if isinstance(value, list | tuple):
        return any(map(holds_nan, value))
    try:
        if value != value:
            return True
    except TypeError:  # pandas.NA will not even say.
        return True
    except ValueError:  # An array answers for each of its items.
        pass
    if type(value) in (str, int, float):
        return False
    inside = _as_plain_data(value)
    inside = list(inside.values()) if isinstance(inside, dict) else inside
    return isinstance(inside, list | tuple) and holds_nan(inside)


def compares_by_identity(value: Any) -> bool:
    """Tell whether a value equals only itself, so that no copy can stand in for it."""
    return value is not None and type(value).__eq__ is object.__eq__  # type: ignore[comparison-overlap]


def _as_plain_data(value: Any) -> Any:
    """Give the contents of an array, or of an object that defines ==, as plain data."""
    if isinstance(value, Number | str | list | tuple | dict) or compares_by_identity(value):
        return value
    if hasattr(value, "tolist"):
        return value.tolist()
    state = value.__getstate__()
    return value if state is None else (type(value).__name__, state)


def _parts(value: Any) -> Iterator[Any]:
    """Give a value, and everything inside it."""
    yield value
    if isinstance(inside := _as_plain_data(value), list | tuple | dict):
        for part in inside.values() if isinstance(inside, dict) else inside:
            yield from _parts(part)


def _is_rounded(value: Any) -> bool:
    return isinstance(value, Number) and not isinstance(value, Rational)


def _is_finite(value: Any) -> bool:
    """Tell whether this is a number that a float can hold."""
    try:
        return isinstance(value, Number) and cmath.isfinite(complex(value))  # type: ignore[call-overload]
    except OverflowError:
        return False
