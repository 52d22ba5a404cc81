"""Steps and chains: jobs as values, to be named, joined and run again."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from .. import core
from ..backends import Backend, Round, run
from ..common.copies import own_copy
from ..common.errors import MapReduceError, OutOfMemory
from ..common.text import name_of, short
from ..common.types import Combiner, GroupReducer, Mapper, Pair, Record, Reducer, Value
from ..common.users_code import users_frames
from .arguments import check_combiner, check_data, check_fold, check_function
from .combiner_law import SpotChecked
from .explanations import call_core
from .keys import check_keys
from .mapping import careful, concatenate, map_through
from .own_records import map_on_copies, need_copies
from .reducing import fold_buckets, needs_supervision, reduce_groups
from .shuffling import merge, shuffle


class MapStep(NamedTuple):
    mapper: Mapper

    def __repr__(self) -> str:
        return f"map_step({name_of(self.mapper)})"


class ReduceStep(NamedTuple):
    reducer: Reducer
    base_case: Any
    combiner: Combiner | None

    def __repr__(self) -> str:
        combiner = _option("combiner", self.combiner)
        return f"reduce_step({name_of(self.reducer)}, {short(self.base_case)}{combiner})"


class GroupStep(NamedTuple):
    group_reducer: GroupReducer
    order_by: Callable[[Value], Any] | None

    def __repr__(self) -> str:
        return f"group_step({name_of(self.group_reducer)}{_option('order_by', self.order_by)})"


@dataclass(frozen=True)
class Job:
    """Steps to run from left to right. Call it on data to get a list of pairs."""

    steps: tuple[MapStep | ReduceStep | GroupStep, ...]

    def __call__(self, data: Iterable[Record], *, backend: Backend | None = None) -> list[Pair]:
        try:
            check_data(data)
            return run(list(_rounds(self, data)), data, backend)
        except MemoryError:
            raise OutOfMemory from None
        except Exception as error:
            error.__traceback__ = users_frames(error.__traceback__)
            raise

    def __repr__(self) -> str:
        steps = ", ".join(map(repr, self.steps))
        return steps if len(self.steps) == 1 else f"pipeline({steps})"


def map_step(mapper: Mapper) -> Job:
    """Map each record to pairs, with no shuffle.

    >>> map_step(lambda word: [(word, len(word))])(["to", "not"])
    [('to', 2), ('not', 3)]
    """
    check_function("mapper", mapper)
    return Job((MapStep(mapper),))


def reduce_step(reducer: Reducer, base_case: Any, *, combiner: Combiner | None = None) -> Job:
    """Sort pairs into buckets, and fold each bucket.

    >>> reduce_step(max, 0)([("a", 1), ("b", 5), ("a", 3)])
    [('a', 3), ('b', 5)]
    """
    check_fold(reducer, base_case)
    if combiner is not None:
        check_combiner(combiner)
    return Job((ReduceStep(reducer, own_copy(base_case), combiner),))


def group_step(
    group_reducer: GroupReducer, *, order_by: Callable[[Value], Any] | None = None
) -> Job:
    """Sort pairs into buckets, and give each key with its list of values to a function.

    >>> group_step(lambda key, values: [(key, values)], order_by=abs)([("a", -2), ("a", 1)])
    [('a', [1, -2])]
    """
    check_function("group reducer", group_reducer)
    if order_by is not None:
        check_function("order_by", order_by)
    return Job((GroupStep(group_reducer, order_by),))


def pipeline(*steps: Job) -> Job:
    """Join steps or pipelines, from left to right.

    >>> from operator import add
    >>> def words(line):
    ...     return [(word, 1) for word in line.split()]
    >>> word_count = pipeline(map_step(words), reduce_step(add, 0))
    >>> word_count
    pipeline(map_step(words), reduce_step(add, 0))
    >>> word_count(["to be or not to be"])
    [('to', 2), ('be', 2), ('or', 1), ('not', 1)]
    """
    for job in steps:
        if not isinstance(job, Job):
            raise MapReduceError(
                f"pipeline: {name_of(job)} is not a step. "
                "Make one with map_step(mapper), reduce_step(reducer, base_case) or group_step."
            )
    return Job(tuple(step for job in steps for step in job.steps))


def _rounds(job: Job, data: Iterable[Record] | None) -> Iterator[Round]:
    """Give each shuffle the maps before it. Maps at the end make a round with no shuffle."""
    mappers: tuple[Mapper, ...] = ()
    for step in job.steps:
        if isinstance(step, MapStep):
            mappers += (step.mapper,)
        else:
            yield _round(mappers, step, need_copies(mappers, data))
            mappers, data = (), None
    if mappers or not job.steps:
        yield _round(mappers, None, need_copies(mappers, data))


def _round(
    mappers: tuple[Mapper, ...], step: ReduceStep | GroupStep | None, copying: bool
) -> Round:
    map_side = partial(map_on_copies if copying else map_through, mappers)
    if step is None:
        return Round(map_side, concatenate, merge, None)
    round = Round(map_side, shuffle, merge, None, has_mapper=bool(mappers))
    if isinstance(step, GroupStep):
        return round._replace(reduce_side=partial(reduce_groups, *step))
    reducer, base_case, combiner = step
    round = round._replace(reduce_side=partial(fold_buckets, reducer, base_case))
    if combiner is not None:
        checked = SpotChecked(combiner, reducer, base_case)
        return round._replace(
            shuffle=partial(shuffle, combiner=checked),
            merge=partial(merge, combiner=checked),
            combines=True,
        )
    if len(mappers) == 1 and not (copying or needs_supervision(reducer)):
        return round._replace(run_directly=partial(_core_mapreduce, mappers[0], reducer, base_case))
    return round


def _core_mapreduce(
    mapper: Mapper, reducer: Reducer, base_case: Any, data: Iterable[Record]
) -> list[Pair]:
    pairs = call_core(core.mapreduce, careful(mapper), reducer, base_case, data)
    check_keys([key for key, _ in pairs])
    return pairs


def _option(name: str, function: object) -> str:
    return "" if function is None else f", {name}={name_of(function)}"
