"""Search for an input on which two jobs differ, or one job differs on a cluster."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from ..backends import Backend, Simulation, forcing_backend
from ..common.copies import own_copy
from ..common.errors import MapReduceError
from ..common.text import short
from ..common.types import Record
from ..jobs.arguments import check_function
from .outcomes import Raised, check_strategy, differ, in_words, outcome_of, smallest


class Difference(list[Record]):
    """An input on which two jobs disagree. It is that list, and its repr shows what each gave."""

    def __init__(self, records: list[Record], story: str) -> None:
        super().__init__(records)
        self.story = story

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return self.story


def find_difference(
    job_a: Callable[[Any], Any], job_b: Callable[[Any], Any], strategy: SearchStrategy[list[Record]]
) -> Difference | None:
    """Give a smallest list of records on which two jobs disagree, or None if none is found.

    >>> find_difference(sum, max, st.lists(st.integers(0, 9), min_size=1)) == [1, 1]
    True
    """
    check_strategy("find_difference", strategy)

    def outcomes(records: list[Record]) -> list[Any]:
        _check_records("find_difference", records)
        return [outcome_of(job, own_copy(records)) for job in (job_a, job_b)]

    def in_order(records: list[Record]) -> bool:
        return _disagree(*outcomes(records))

    def in_content(records: list[Record]) -> bool:
        return in_order(records) and not _only_reordered(*outcomes(records))

    for disagree, meaning in [
        (in_content, "One cannot stand in for the other, on any backend."),
        (in_order, "Only the order differs, and it would on every backend."),
    ]:
        if (records := smallest(strategy, disagree)) is not None:
            a, b = map(in_words, outcomes(records))
            story = f"The jobs disagree on {short(records)}:\n  the first {a}\n  the second {b}"
            return Difference(records, f"{story}\n{meaning}")
    return None


class Breakdown(NamedTuple):
    """Records, and a simulation on which a job does not give its serial result for them."""

    records: list[Record]
    simulation: Simulation


class _ExplainedBreakdown(Breakdown):
    story: str

    def __repr__(self) -> str:
        return self.story


@st.composite
def simulations(draw: st.DrawFn) -> Simulation:
    """A strategy for small simulated clusters, with any troubles that they can survive."""
    workers = draw(st.integers(1, 5))
    return Simulation(
        workers,
        seed=draw(st.integers(0, 999)),
        crashes=draw(st.integers(0, workers - 1)),
        stragglers=draw(st.integers(0, workers)),
        backups=draw(st.booleans()),
    )


def check_job(
    function: Callable[[Any], Any], strategy: SearchStrategy[list[Record]]
) -> Breakdown | None:
    """Give smallest records and a simulation on which a job differs or is refused, or None.

    >>> from mapreduce_fp import reduce_step
    >>> check_job(reduce_step(max, 0), st.lists(st.tuples(st.booleans(), st.integers())))
    """
    check_function("job", function)
    check_strategy("check_job", strategy)

    def outcome_on(backend: Backend, records: list[Record]) -> Any:
        _check_records("check_job", records)
        with forcing_backend(backend):
            return outcome_of(function, own_copy(records))

    def outcomes(case: tuple[list[Record], Simulation]) -> list[Any]:
        records, simulation = case
        on_cluster = outcome_on(simulation, records)  # First, as a serial run may leave state.
        return [outcome_on("serial", records), on_cluster]

    def breaks(case: tuple[list[Record], Simulation]) -> bool:
        serial, on_cluster = outcomes(case)
        is_refused = isinstance(on_cluster, Raised) and on_cluster.kind == "MapReduceError"
        if is_refused or _disagree(serial, on_cluster):
            told[repr(case)] = (in_words(serial), in_words(on_cluster))
        return repr(case) in told

    told: dict[str, tuple[str, str]] = {}  # A job with state may not fail the same way twice.
    if (case := smallest(st.tuples(strategy, simulations()), breaks)) is None:
        return None
    found, (serially, on_cluster) = _ExplainedBreakdown(*case), told[repr(case)]
    found.story = (
        f"The job breaks on {short(found.records)}, with {found.simulation}:\n"
        f"  serially it {serially}\n  on the cluster it {on_cluster}"
    )
    return found


def _check_records(step: str, records: object) -> None:
    if not isinstance(records, list | tuple):
        raise MapReduceError(
            f"{step}: the strategy drew {short(records)}, which is not a list of "
            "records. Wrap it in st.lists(...)."
        )


def _disagree(a: Any, b: Any) -> bool:
    if isinstance(a, Raised) and isinstance(b, Raised):
        return a.kind != b.kind
    return differ(a, b)


def _only_reordered(a: Any, b: Any) -> bool:
    both_lists = isinstance(a, list) and isinstance(b, list)
    return both_lists and Counter(map(repr, a)) == Counter(map(repr, b))
