"""Search for a law that a reducer or its combiner breaks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from ..common.copies import own_copy
from ..common.text import name_of, short
from ..common.types import Combiner, Reducer, Value
from ..jobs.arguments import check_function
from .outcomes import Raised, check_strategy, differ, in_words, outcome_of, smallest


class Law(NamedTuple):
    """Whether a law held on every value tried. It is true if it did."""

    name: str
    holds: bool
    counterexample: tuple[Value, ...] | None
    evidence: tuple[str, ...]
    meaning: str

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        verdict = f"{self.name}: {'holds' if self.holds else 'FAILS'}"
        return "\n  ".join([verdict, *self.evidence, self.meaning])


class Laws(NamedTuple):
    """What check_laws found. It is true if every law held."""

    associative: Law
    commutative: Law
    neutral: Law
    combiner: Law | None

    def __bool__(self) -> bool:
        return all(law for law in self if law is not None)

    def __repr__(self) -> str:
        return "\n".join(repr(law) for law in self if law is not None)


_MEANINGS = {  # What follows for a parallel run if the law holds, and if it fails.
    "associative": (
        "Chunks can be folded apart and merged, so the reducer can be its own combiner.",
        "Grouping matters, so do not use it as a combiner: the answer would depend on the chunks.",
    ),
    "commutative": (
        "Values may arrive in any order.",
        "Order matters. Every backend here keeps it, but Hadoop and Spark do not.",
    ),
    "neutral base case": (
        "Every chunk could start from it.",
        "It is used once per key here. An engine that starts each chunk from it would count it "
        "again and again.",
    ),
    "lawful combiner": (
        "Merging values early, in any chunks, keeps the answer.",
        "The answer would depend on where the chunks end. Fix the combiner, or leave it out.",
    ),
}


@dataclass(frozen=True)
class _Apply:
    """A call that can be written out as well as made. Its arguments may be calls too."""

    function: Callable[[Any, Any], Any]
    left: Any
    right: Any

    def __call__(self) -> Any:
        sides = (x() if isinstance(x, _Apply) else own_copy(x) for x in (self.left, self.right))
        return self.function(*sides)

    def __str__(self) -> str:
        return f"{name_of(self.function)}({_written(self.left)}, {_written(self.right)})"


def check_laws(
    reducer: Reducer,
    base_case: Any,
    strategy: SearchStrategy[Value],
    *,
    combiner: Combiner | None = None,
) -> Laws:
    """Try a reducer's laws on values from a strategy, with a smallest counterexample to each.

    >>> from operator import add
    >>> check_laws(add, 1, st.integers()).neutral.evidence
    ('add(0, 1) gives 1', 'but the value was 0')
    """
    check_function("reducer", reducer)
    check_strategy("check_laws", strategy)

    def r(value: Any, so_far: Any) -> _Apply:
        return _Apply(reducer, value, so_far)

    def law(name: str, arity: int, sides: Callable[..., tuple[Any, Any]]) -> Law:
        def broken(values: tuple[Value, ...]) -> bool:
            left, right = map(_attempt, sides(*values))
            return isinstance(left, Raised) or differ(left, right, values)

        found = smallest(st.tuples(*[strategy] * arity), broken)
        evidence = () if found is None else tuple(_evidence(*sides(*found)))
        return Law(name, found is None, found, evidence, _MEANINGS[name][found is not None])

    def combined_or_not(a: Value, b: Value, c: Value) -> tuple[_Apply, _Apply]:
        assert combiner is not None
        for so_far in (base_case, r(c, base_case)):
            sides = r(_Apply(combiner, a, b), so_far), r(a, r(b, so_far))
            if differ(_attempt(sides[0]), _attempt(sides[1]), (a, b, c)):
                break
        return sides

    return Laws(
        law("associative", 3, lambda a, b, c: (r(r(a, b), c), r(a, r(b, c)))),
        law("commutative", 2, lambda a, b: (r(a, b), r(b, a))),
        law("neutral base case", 1, lambda a: (r(a, base_case), a)),
        None if combiner is None else law("lawful combiner", 3, combined_or_not),
    )


def _attempt(side: Any) -> Any:
    return outcome_of(side) if isinstance(side, _Apply) else side


def _written(side: Any) -> str:
    return str(side) if isinstance(side, _Apply) else short(side)


def _evidence(*sides: Any) -> Iterator[str]:
    for side in sides:
        is_call = isinstance(side, _Apply)
        yield (
            f"{side} {in_words(_attempt(side))}" if is_call else f"but the value was {short(side)}"
        )
