"""Test, on a few of a job's own values, that its combiner keeps the answer.

The law is reducer(combiner(a, b), so_far) == reducer(a, reducer(b, so_far)).
"""

from dataclasses import dataclass, field
from functools import reduce
from operator import length_hint
from typing import Any

from .. import core
from ..common.comparing import definitely_differ, surely_equal
from ..common.copies import ATOMS, own_copy
from ..common.errors import MapReduceError
from ..common.text import name_of, short
from ..common.types import Combiner, Key, Reducer, Value

FIRST_TESTS = 8  # The first merges are all tested, and as many again of those with a new value.
_LARGEST_COPIED = 1000
_NO_VALUE = object()


@dataclass(frozen=True)
class SpotChecked:
    """A combiner, with the fold whose answer it must keep."""

    combiner: Combiner
    reducer: Reducer
    base_case: Any

    def __call__(self, a: Value, b: Value) -> Value:
        return self.combiner(a, b)


@dataclass
class LawTester:
    """Spreads tests over a run: ever further apart, and only on values unlike the last tested."""

    law: SpotChecked | None
    tests: int = 0
    last: Value = _NO_VALUE
    recent: dict[Key, list[Value]] = field(default_factory=dict)

    def test(self, key: Key, earlier: Value, value: Value) -> tuple[int, Value]:
        """Test one merge. Give how many to skip, and a value that needs no further test."""
        is_new = self.tests < FIRST_TESTS or not surely_equal(value, self.last)
        if is_new:
            self.tests, self.last = self.tests + 1, value
        if is_new and self.law and length_hint(earlier) < _LARGEST_COPIED:
            values = [*self.recent.get(key, [own_copy(earlier)])[-2:], own_copy(value)]
            self.recent[key] = values
            _check_law(self.law, key, values)
        if self.tests < FIRST_TESTS:
            return 0, _NO_VALUE
        skipped = int(1.5 ** (self.tests - 2 * FIRST_TESTS)) if is_new else 0
        return skipped, value if type(value) in ATOMS else _NO_VALUE

    def test_totals(self, merged: dict[Key, Value]) -> None:
        """Repeats of a value were skipped while their total grew, so try one on the total."""
        for key, (*_, before, value) in self.recent.items():
            if self.law and type(value) in ATOMS and surely_equal(before, value):
                _check_law(self.law, key, [merged[key], value])


def _check_law(law: SpotChecked, key: Key, values: list[Value]) -> None:
    """Raise if merging the first two values, or all of them, changes what they reduce to."""

    def fold(some: list[Value]) -> Any:
        return core.accumulate(law.reducer, own_copy(law.base_case), some)

    for merging in range(2, len(values) + 1):
        try:
            without, copies = fold(list(map(own_copy, values))), list(map(own_copy, values))
            merged = [reduce(law.combiner, copies[:merging]), *copies[merging:]]
        except Exception:  # That proves nothing. A real failure will show in the real run.
            return
        try:
            combined = fold(merged)
        except Exception as error:
            outcome = (
                f"fails with {type(error).__name__} on {short(merged[0])}, which the combiner gave"
            )
        else:
            if not definitely_differ(without, combined, [values, law.base_case]):
                continue
            outcome = f"to {short(combined)} after combining"
        raise MapReduceError(
            f"combine: the combiner {name_of(law.combiner)} changes the answer. For the key "
            f"{short(key)}, {name_of(law.reducer)} reduces the values {short(values)} to "
            f"{short(without)}, but {outcome}. A job may have a combiner only if "
            "reducer(combiner(a, b), so_far) equals reducer(a, reducer(b, so_far))."
        )
