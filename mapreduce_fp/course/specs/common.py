"""Strategies and examples that several chapters share.

Vocabularies are tiny on purpose: repeats and ties then turn up in most cases.
The simplest choice comes first in each, because shrinking moves towards it.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from mapreduce_fp.course.specs import st

Strategy = Any
Lines = list[tuple[str, str]]
Pairs = list[tuple[Any, Any]]

WORDS = ["a", "b", "ab", "B", "c", "a,", "é"]


def rows(*columns: Sequence[Any], most: int = 8) -> Strategy:
    """Lists of tuples that take each item from its column of choices."""
    return st.lists(st.tuples(*map(st.sampled_from, columns)), max_size=most)


def table(keys: Sequence[Any], values: Sequence[Any]) -> Strategy:
    """Lists of pairs whose keys are distinct."""
    return rows(keys, values).map(lambda pairs: list(dict(pairs).items()))


def texts(words: Sequence[str] = WORDS) -> Strategy:
    return st.lists(st.sampled_from(words), max_size=5).map(" ".join)


def lines(words: Sequence[str] = WORDS) -> Strategy:
    return st.lists(st.tuples(st.sampled_from(["t", "s", "U"]), texts(words)), max_size=5)


def all_words(lines: Lines) -> list[str]:
    return " ".join(text for _title, text in lines).split()


def has_repeats(items: Iterable[Any]) -> bool:
    listed = list(items)
    return any(listed.count(item) > 1 for item in listed)


def counts() -> Strategy:
    return table([*WORDS, "ba", "z"], [1, 2, 3, 2, 10, 9, 1000])


SONG = [
    ("intro", "oh well"),
    ("verse", "love me do love me"),
    ("verse", "you know i love you"),
    ("chorus", "you do love me"),
    ("verse", "so please love me do"),
    ("chorus", "please oh please"),
]

AWKWARD_LINES = [
    ([],),
    ([("t", "")],),
    ([("t", " a  b\ta\n")],),
    ([("t", "a A a, a")],),
    ([("t", "b\ta"), ("s", "a\tb")],),
    ([("t", "a - 1 I don't co-op É é")],),
    ([("bc", "a"), ("c", "ab"), ("a", "bc"), ("ab", "c")],),
    ([("t", "a b"), ("t", "a b")],),
    ([("t", "a"), ("s", "a b"), ("t", "a")],),
    ([("", "a"), ("a b", "c"), ("a", "b c")],),
    ([("t", "b " * 10 + "a " * 9), *[(f"t{n}", f"w{n} b") for n in range(12)]],),
]
