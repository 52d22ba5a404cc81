"""One answer everywhere: every backend and chunk size against the plain oracle."""

from dataclasses import dataclass
from operator import add, sub

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import plain_groups, plain_mapreduce

from mapreduce_fp import group_step, map_step, mapreduce, pipeline, reduce_step, using_backend

keys = st.sampled_from([0, 1, 1.0, True, "a", "", None, ("a", None), (1, (2,)), b"a"])
records = st.lists(st.lists(st.tuples(keys, st.integers(-9, 9)), max_size=4), max_size=8)
chunk_sizes = st.sampled_from([None, 1, 2, 3, 100])
containers = st.sampled_from([list, tuple, iter])
folds = st.sampled_from(
    [
        (sub, 7),
        (lambda value, so_far: 3 * so_far - value, 5),
        (lambda _, count: count + 1, 10),
        (lambda value, so_far: f"({value} {so_far})", "nil"),
        (lambda value, so_far: so_far.append(value) or so_far, ["base"]),
    ]
)
mappers = st.sampled_from([list, lambda pairs: ([key, value] for key, value in pairs)])


def examples(backend):
    """A round trip through a scheduler is slow, so a cluster gets fewer."""
    return settings(max_examples=15 if hasattr(backend, "scheduler_info") else 40)


def test_mapreduce_equals_the_oracle(any_backend):
    @examples(any_backend)
    @given(mappers, folds, records, chunk_sizes, containers)
    def check(mapper, fold, data, chunk_size, container):
        with using_backend(any_backend, chunk_size=chunk_size):
            result = mapreduce(mapper, *fold, container(data))
        assert repr(result) == repr(plain_mapreduce(mapper, *fold, data))  # repr tells 1 from 1.0

    check()


def test_a_combiner_keeps_the_answer_and_the_order(any_backend):
    def as_text(pairs):
        return [(key, f"{value},") for key, value in pairs]

    @examples(any_backend)
    @given(records, chunk_sizes)
    def check(data, chunk_size):
        with using_backend(any_backend, chunk_size=chunk_size):
            result = mapreduce(as_text, add, "end", data, combiner=add)
        assert repr(result) == repr(plain_mapreduce(as_text, add, "end", data))

    check()


def test_a_pipeline_equals_the_oracle(any_backend):
    job = pipeline(
        map_step(list),
        map_step(lambda pair: [pair, (pair[1] % 2, pair[1])]),
        group_step(lambda key, values: [(values[0], v) for v in values], order_by=abs),
        reduce_step(sub, 1),
        reduce_step(sub, 2),
        map_step(lambda pair: [pair[::-1]]),
    )

    @examples(any_backend)
    @given(records, chunk_sizes)
    def check(data, chunk_size):
        pairs = [new for pairs in data for k, v in pairs for new in [(k, v), (v % 2, v)]]
        groups = [sorted(values, key=abs) for _, values in plain_groups(pairs)]
        folded = plain_mapreduce(lambda values: [(values[0], v) for v in values], sub, 1, groups)
        with using_backend(any_backend, chunk_size=chunk_size):
            assert job(data) == [(value - 2, key) for key, value in folded]

    check()


@pytest.mark.parametrize("container", [list, iter])
def test_large_data_with_many_keys(any_backend, container):
    """Large enough for many chunks, and for several reduce tasks with many keys each."""
    data = [(n * 7919 % 50_000, n) for n in range(120_000)]
    expected = dict.fromkeys((key for key, _ in data), 3)
    for key, value in reversed(data):
        expected[key] = value - expected[key]
    result = mapreduce(lambda pair: [pair], sub, 3, container(data), backend=any_backend)
    assert result == list(expected.items())


@pytest.mark.parametrize("chunk_size", [None, 500])
def test_full_buckets_keep_their_order_through_reduce_tasks(any_backend, chunk_size):
    def mapper(n):
        return [((n // 700, n % 3), n), (None, n)]

    expected = {}
    for key, value in (pair for n in range(6000) for pair in mapper(n)):
        expected.setdefault(key, []).append(value)
    job = pipeline(map_step(mapper), group_step(lambda key, values: [(key, values)]))
    with using_backend(any_backend, chunk_size=chunk_size):
        assert job(range(6000)) == list(expected.items())


def test_thin_buckets_beside_full_ones(any_backend):
    keys = [*range(12_000), *[7] * 12_000]
    with using_backend(any_backend, chunk_size=12_000):
        result = mapreduce(lambda key: [(key, 1)], add, 0, keys)
    assert result == [(key, 12_001 if key == 7 else 1) for key in range(12_000)]


def test_many_keys_of_mixed_kinds_arrive_whole_and_in_order(any_backend):
    @dataclass(frozen=True)
    class Page:
        number: int

    keys = [key for n in range(2500) for key in (Page(n), (f"word{n}", None), frozenset([n]))]
    for combiner in (None, add):
        with using_backend(any_backend, chunk_size=len(keys)):
            result = mapreduce(lambda key: [(key, 1)], add, 0, keys * 2, combiner=combiner)
        assert result == [(key, 2) for key in keys]


def test_the_built_in_map_is_a_backend():
    assert mapreduce(list, sub, 0, [[("a", 1)], [("a", 3)]], backend=map) == [("a", -2)]
