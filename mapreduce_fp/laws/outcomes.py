"""What the searches share: try a function, compare outcomes, and find a smallest example."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from hypothesis import Phase, find, settings
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

from ..common.comparing import differ_beyond_rounding
from ..common.errors import MapReduceError
from ..common.searching import searching
from ..common.text import printable, short

_SEARCH = settings(
    max_examples=300,
    deadline=None,
    derandomize=True,
    database=None,
    phases=[Phase.generate, Phase.shrink],
)


class Raised(NamedTuple):
    kind: str
    message: str


def smallest(strategy: SearchStrategy[Any], condition: Callable[[Any], bool]) -> Any:
    with searching():
        try:
            return find(strategy, condition, settings=_SEARCH)
        except NoSuchExample:
            return None


def check_strategy(step: str, strategy: object) -> None:
    if not isinstance(strategy, SearchStrategy):
        raise MapReduceError(
            f"{step}: {short(strategy)} is not a Hypothesis strategy. Try st.integers() or "
            "st.lists(...), after: from hypothesis import strategies as st"
        )


def outcome_of(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        result = function(*arguments)
        return list(result) if isinstance(result, Iterator) else result
    except Exception as error:
        return Raised(type(error).__name__, printable(str(error)))


def differ(a: Any, b: Any, operands: Any = ()) -> bool:
    return isinstance(a, Raised) != isinstance(b, Raised) or differ_beyond_rounding(a, b, operands)


def in_words(outcome: Any) -> str:
    if isinstance(outcome, Raised):
        return f"raises {outcome.kind}: {outcome.message}"
    return f"gives {short(outcome)}"
