"""Folding, keys and a beginner's functions, on every backend, in one chunk and in many."""

import time
import traceback
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from operator import add, sub
from pathlib import Path

import pytest
from oracle import A, same

from mapreduce_fp import (
    MapReduceError,
    group_step,
    map_step,
    mapreduce,
    pipeline,
    reduce_step,
    sort_into_buckets,
    using_backend,
)


@pytest.fixture(params=[1, 1000], ids=["many chunks", "one chunk"])
def everywhere(any_backend, request):
    with using_backend(any_backend, chunk_size=request.param):
        yield


def failure(kind, function, *args, **kwargs):
    """Give an error as a user sees it, notes and traceback included."""
    with pytest.raises(kind) as caught:
        function(*args, **kwargs)
    assert type(caught.value) is kind
    return "".join(traceback.format_exception(caught.value))


def complaint(*args, **kwargs):
    with pytest.raises(MapReduceError) as caught:
        mapreduce(*args, **kwargs)
    return "\n".join([str(caught.value), *getattr(caught.value, "__notes__", [])])


def append(value, so_far):
    so_far.append(value)
    return so_far


def extend(a, b):
    a.extend(b)
    return a


def test_folding(everywhere):
    assert mapreduce(same, add, 10, A(1, 2, 3, 4)) == [("a", 20)]
    assert mapreduce(same, add, 10, A(1, 2, 3, 4), combiner=add) == [("a", 20)]
    assert mapreduce(same, lambda _, n: n + 1, 0, A(5, 5, 5, 5)) == [("a", 4)]
    assert mapreduce(same, sub, 0, A(1, 2, 3, 4)) == [("a", -2)]
    assert mapreduce(same, add, 0, []) == mapreduce(lambda _: [], add, 0, A(1, 2)) == []
    assert mapreduce(lambda _: (), add, 0, A(1)) == []


def test_a_slow_first_chunk_keeps_its_place(everywhere):
    def slow_start(pair):
        time.sleep(0.05 if pair[1] == 1 else 0)
        return [pair]

    assert mapreduce(slow_start, lambda v, acc: [v, *acc], [], A(1, 2, 3)) == [("a", [1, 2, 3])]


def test_each_key_has_its_own_base_case(everywhere):
    base = []
    assert mapreduce(same, append, base, [("a", 1), ("b", 2)]) == [("a", [1]), ("b", [2])]
    assert mapreduce(same, append, base, A(1, 2, 3)) == [("a", [3, 2, 1])]
    assert base == []
    nested = mapreduce(same, lambda v, acc: [append(v, acc[0])], [[]], [("a", 1), ("b", 2)])
    assert nested == [("a", [[1]]), ("b", [[2]])]


def test_a_bare_object_as_base_case_is_refused(everywhere):
    nothing = object()
    assert "Use None" in complaint(same, lambda v, acc: v if acc is nothing else acc, nothing, A(1))


def test_an_unlawful_combiner_is_refused(everywhere):
    assert "[1, 2] to 3, but to 2" in complaint(same, add, 0, A(1, 2, 3, 4), combiner=max)
    assert "[1, 2, 3]" in complaint(same, sub, 0, A(1, 2, 3, 4), combiner=sub)


def test_lawful_combiners_are_accepted(everywhere):
    for values, slack in [((0.1, 0.2, -0.3), 1e-9), ((1.0, 1e16, -1e16), 1)]:
        assert mapreduce(same, add, 0, A(*values), combiner=add)[0][1] == pytest.approx(
            0, abs=slack
        )
    assert mapreduce(same, add, 0, A(float("inf"), 1), combiner=add) == [("a", float("inf"))]
    shared = [0]
    data = [("a", shared), ("b", shared), ("a", [1]), ("a", [2])]
    assert mapreduce(same, add, [], data, combiner=extend) == [("a", [0, 1, 2]), ("b", [0])]
    assert shared == [0]


def test_the_fold_after_a_combiner_is_as_careful(everywhere):
    def prepend(values, so_far):
        so_far[:0] = values
        return so_far

    base, data = [0], [("a", [1]), ("b", [2]), ("a", [3])]
    assert mapreduce(same, prepend, base, data, combiner=add) == [("a", [1, 3, 0]), ("b", [2, 0])]
    assert base == [0]
    text = failure(TypeError, reduce_step(add, "", combiner=add), [("odd", 7)])
    assert "add(7, '')" in text and "on the key 'odd'" in text


@dataclass(frozen=True)
class Point:
    x: float


def test_equal_keys_share_a_bucket(everywhere):
    keys = ["word", None, ("a", None), Point(1), date(2000, 1, 1), frozenset("abc")]
    assert mapreduce(same, add, 0, [(key, 1) for key in keys * 3]) == [(key, 3) for key in keys]
    assert repr(mapreduce(same, add, 0, [(1.0, 1), (1, 1), (True, 1)])) == "[(1.0, 3)]"
    mixed = [(1, 1), ("a", 1), (None, 1)]
    assert mapreduce(same, add, 0, mixed) == mixed


@pytest.mark.parametrize("combiner", [None, add])
def test_keys_that_cannot_work_are_refused(everywhere, combiner):
    for key in (["x"], {"x": 1}):
        text = complaint(same, add, 0, [(key, 1)], combiner=combiner)
        assert repr(key) in text and "tuple" in text
    for key in (float("nan"), object(), ("a", (float("nan"),)), Decimal("nan")):
        assert "its own copy" in complaint(same, add, 0, [("a", 1), (key, 1)], combiner=combiner)


def test_a_mapper_that_returns_one_pair(everywhere):
    text = complaint(lambda _: ("to", "be"), add, "", A(1))
    assert "one pair" in text and "put it in a list" in text


@pytest.mark.parametrize("returned", [None, "to", {"to": 1}, ["to", "be"], [("a", 1, 2)]], ids=repr)
def test_a_mapper_that_returns_no_pairs(everywhere, returned):
    text = complaint(lambda record: [] if record == "fine" else returned, add, 0, ["fine", "odd"])
    assert "'odd'" in text and repr(returned) in text


@pytest.mark.parametrize(
    "job",
    [
        map_step(lambda _: [("a", 1), "to"]),
        pipeline(map_step(lambda _: [("a", 1), "to"]), map_step(same)),
        pipeline(map_step(lambda _: [("a", 1), "to"]), reduce_step(add, 0, combiner=add)),
        group_step(lambda key, values: [("a", 1), "to"]),
    ],
    ids=repr,
)
def test_a_late_non_pair_names_its_source(job):
    text = failure(MapReduceError, job, [("odd", 1)])
    assert "'odd'" in text and "'to' is not a (key, value) pair" in text


def test_a_mapper_of_two_arguments(everywhere):
    assert "called as lambda(record)" in complaint(lambda key, value: [], add, 0, A(1))


def test_a_reducer_that_wants_all_the_values(everywhere):
    def yielding(word, counts):
        yield word, sum(counts)

    assert "group_step" in failure(TypeError, mapreduce, same, sum, 0, A(1))
    assert "group_step" in failure(TypeError, mapreduce, same, lambda k, vs: sum(vs), 0, A(1))
    for reducer in (lambda key, values: len(values), lambda values: 0, yielding):
        assert "group_step" in complaint(same, reducer, [], A(1))


def test_a_reducer_that_returns_none(everywhere):
    text = failure(AttributeError, mapreduce, same, lambda v, acc: acc.append(v), [], A(1, 2))
    assert "reducer returned None" in text and "key 'a'" in text


def test_a_reducer_with_its_arguments_swapped(everywhere):
    text = failure(TypeError, mapreduce, same, lambda acc, value: [*acc, value], [], A(7))
    assert "lambda(7, []): the value comes first" in text


def test_stop_iteration_never_shortens_the_answer(everywhere):
    assert "StopIteration" in complaint(lambda _: next(iter([])), add, 0, A(1, 2))
    assert "StopIteration" in complaint(same, lambda v, acc: next(iter([])), 0, A(1, 2))
    assert "StopIteration" in complaint(same, add, 0, A(1, 2), combiner=lambda a, b: next(iter([])))


def test_data_that_is_not_records(everywhere):
    assert "read_lines" in complaint(same, add, 0, "book.txt")
    assert "read_lines" in complaint(same, add, 0, Path("book.txt"))
    assert ".items()" in complaint(same, add, 0, {"to": 1})


def test_an_exception_keeps_its_type_and_only_the_users_frames(everywhere):
    def reciprocal(pair):
        return [(pair[0], 1 / pair[1])]

    text = failure(ZeroDivisionError, mapreduce, reciprocal, add, 0, A(1, 0, 2))
    assert "in reciprocal" in text and "1 / pair[1]" in text
    assert "In map, while reciprocal worked on the record ('a', 0)" in text
    assert "mapping.py" not in text and "tasks.py" not in text
    text = failure(IndexError, group_step(lambda key, values: [(key, values[5])]), A(1))
    assert "In group_step" in text and "key 'a'" in text


def test_a_job_inside_a_mapper_runs_serially(everywhere):
    def outer(record):
        seen = []
        mapreduce(lambda n: seen.append(n) or [], add, 0, [1, 2], backend="processes")
        return [(record, seen)]

    assert map_step(outer)(["x"]) == [("x", [1, 2])]


@pytest.mark.parametrize("mapped", [A(1), [None], [["to"]], ["to"]], ids=repr)
def test_sort_into_buckets_checks_a_learners_own_map(mapped):
    assert "pair" in failure(MapReduceError, sort_into_buckets, mapped)


def test_swapped_arguments_and_bad_settings():
    assert "order of the arguments" in complaint(A(1), same, add, 0)
    assert "'process' is not a backend" in complaint(same, add, 0, [], backend="process")
    with pytest.raises(MapReduceError, match="workers is 0"), using_backend("threads", workers=0):
        pass
