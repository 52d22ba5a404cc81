import sqlite3
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta, tzinfo
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mapreduce_fp import MapReduceError, kv_value, ops, pipeline, trace, using_backend

keys = st.sampled_from(["a", "b", 1, None, ("a", 1)])
pairs = st.lists(st.tuples(keys, st.integers(-3, 3)), max_size=12)
chunk_sizes = st.sampled_from([None, 1, 3])
counts = st.integers(0, 14)
nested = st.recursive(
    st.sampled_from([0, 1, 1.0, "a", None, frozenset({1})]) | st.sets(st.integers(0, 1)),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.tuples(inner)
        | st.dictionaries(st.sampled_from("xy"), inner, max_size=2)
    ),
    max_leaves=3,
)
quickly = settings(max_examples=15)


def on(backend, chunk_size):
    return using_backend(backend, workers=2, chunk_size=chunk_size)


@quickly
@given(pairs, chunk_sizes)
def test_keep_and_map_values(backend, data, chunk_size):
    job = pipeline(ops.keep(lambda pair: pair[1] > 0), ops.map_values(str))
    with on(backend, chunk_size):
        assert job(data) == [(key, str(value)) for key, value in data if value > 0]


@quickly
@given(st.lists(st.tuples(st.sampled_from("ab"), nested), max_size=8), chunk_sizes)
def test_distinct(backend, data, chunk_size):
    data = data + data[::-2]
    with on(backend, chunk_size):
        assert ops.distinct()(data) == [x for i, x in enumerate(data) if x not in data[:i]]


def test_distinct_tells_containers_apart_as_equality_does():
    values = [[1], (1,), {1}, frozenset({1}), {1: 1}, {(1, 1)}, [1.0], {1: 2, 3: 4}, {3: 4, 1: 2}]
    kept = [value for _, value in ops.distinct()([("k", value) for value in values])]
    assert repr(kept) == "[[1], (1,), {1}, {1: 1}, {(1, 1)}, {1: 2, 3: 4}]"


@quickly
@given(pairs, counts, chunk_sizes)
def test_limit(backend, data, n, chunk_size):
    with on(backend, chunk_size):
        assert ops.limit(n)(data) == data[:n]


@quickly
@given(pairs, st.floats(0, 1), st.integers(0, 9), chunk_sizes)
def test_sample(backend, data, fraction, seed, chunk_size):
    random = Random(seed)
    with on(backend, chunk_size):
        picked = ops.sample(fraction, seed=seed)(data)
    assert picked == [pair for pair in data if random.random() < fraction]


def test_sample_draws_for_each_repeat_of_a_record():
    assert 900 < len(ops.sample(0.1)([("a", 1)] * 10_000)) < 1100


@quickly
@given(pairs, st.booleans(), chunk_sizes)
def test_sort_by(backend, data, reverse, chunk_size):
    with on(backend, chunk_size):
        result = ops.sort_by(lambda pair: abs(pair[1]), reverse=reverse)(data)
    assert result == sorted(data, key=lambda pair: abs(pair[1]), reverse=reverse)


@quickly
@given(pairs, counts, chunk_sizes)
def test_top(backend, data, n, chunk_size):
    with on(backend, chunk_size):
        assert ops.top(n)(data) == sorted(data, key=lambda pair: -pair[1])[:n]


@pytest.mark.parametrize("chunk_size", [None, 70, 450])
def test_top_keeps_ties_in_order_when_its_shortlist_overflows(backend, chunk_size):
    data = [(n, n * 7919 % 40) for n in range(1000)]
    with on(backend, chunk_size):
        result = ops.top(60, by=lambda pair: -pair[1])(data)
    assert result == sorted(data, key=kv_value)[:60]


@quickly
@given(pairs, st.integers(0, 3), chunk_sizes)
def test_sessionize(backend, data, timeout, chunk_size):
    expected = []
    for key in dict(data):
        times = sorted(time for owner, time in data if owner == key)
        starts = [late for early, late in zip(times, times[1:]) if late - early > timeout]  # noqa: RUF007
        expected += [(key, (time, sum(start <= time for start in starts))) for time in times]
    with on(backend, chunk_size):
        assert ops.sessionize(timeout, lambda time: time)(data) == expected


@pytest.mark.parametrize("timeout", [60, 60.0, timedelta(minutes=1)])
@pytest.mark.parametrize("zone", [None, UTC])
def test_sessionize_takes_datetimes(timeout, zone):
    start = datetime(2024, 1, 1, 23, 59, tzinfo=zone)
    result = ops.sessionize(timeout, lambda s: start + timedelta(seconds=s))(
        [("ann", 121), ("ann", 0), ("ann", 60)]
    )
    assert result == [("ann", (0, 0)), ("ann", (60, 0)), ("ann", (121, 1))]


def test_sessionize_measures_real_time_when_the_clocks_change():
    class Spring(tzinfo):
        def utcoffset(self, moment):
            return timedelta(hours=moment.hour >= 3)

    zone = Spring()
    clicks = [("ann", datetime(2024, 3, 31, h, m, tzinfo=zone)) for h, m in [(1, 59), (3, 0)]]
    assert [n for _, (_, n) in ops.sessionize(60, lambda time: time)(clicks)] == [0, 0]


def values_of(key, data):
    return [value for owner, value in data if owner == key]


@quickly
@given(pairs, pairs, chunk_sizes)
def test_cogroup(backend, left, right, chunk_size):
    with on("serial", chunk_size):
        result = ops.cogroup(iter(left), iter(right), backend=backend)
    assert result == [(k, (values_of(k, left), values_of(k, right))) for k in dict(left + right)]


JOINS = {
    "inner": "SELECT k, l.v, r.v FROM l JOIN r USING (k)",
    "left": "SELECT k, l.v, r.v FROM l LEFT JOIN r USING (k)",
    "right": "SELECT k, l.v, r.v FROM r LEFT JOIN l USING (k)",
    "outer": """SELECT k, l.v, r.v FROM l LEFT JOIN r USING (k)
                UNION ALL SELECT k, NULL, v FROM r WHERE k NOT IN (SELECT k FROM l)""",
}
tables = st.lists(st.tuples(st.integers(0, 4), st.none() | st.integers(0, 2)), max_size=6)


@settings(max_examples=30)
@given(tables, tables, st.sampled_from(list(JOINS)), chunk_sizes)
def test_join_agrees_with_sqlite(backend, left, right, how, chunk_size):
    with closing(sqlite3.connect(":memory:")) as database:
        for name, rows in [("l", left), ("r", right)]:
            database.execute(f"CREATE TABLE {name} (k, v)")
            database.executemany(f"INSERT INTO {name} VALUES (?, ?)", rows)
        expected = Counter((k, (a, b)) for k, a, b in database.execute(JOINS[how]))
    with on("serial", chunk_size):
        assert Counter(ops.join(left, right, how=how, backend=backend)) == expected


@quickly
@given(pairs, pairs, chunk_sizes)
def test_join_has_the_order_of_nested_loops(backend, left, right, chunk_size):
    with on(backend, chunk_size):
        assert ops.join(left, right) == [
            (key, (a, b))
            for key in dict(left)
            for a in values_of(key, left)
            for b in values_of(key, right)
        ]


STEPS = [
    ops.keep(kv_value),
    ops.map_values(abs),
    ops.distinct(),
    ops.limit(5),
    ops.sample(0.5),
    ops.sort_by(kv_value),
    ops.top(5),
    ops.sessionize(1, abs),
]


def test_operators_run_on_a_cluster(client):
    data = [[f"k{n % 7}", n % 5] for n in range(40)]
    for job in [*STEPS, lambda data: ops.join(data, data[:3], how="outer")]:
        with on(client, 15):
            result = job(data)
        assert result == job(data)


@pytest.mark.parametrize("job", STEPS, ids=repr)
def test_operators_can_be_traced_and_reused_and_leave_their_input_alone(job):
    data = [["a", 2], ["b", 1], ["a", 2]]
    traced = trace(job, data)
    assert traced.stages
    assert traced.result == job(data) == job(list(map(tuple, data)))
    assert data == [["a", 2], ["b", 1], ["a", 2]]


@pytest.mark.parametrize(
    "mistake, message",
    [
        (lambda: ops.join([], [], how="full"), "how is 'full'"),
        (lambda: ops.join({"a": 1}, []), r"\.items\(\)"),
        (lambda: ops.join(["ab"], []), "'ab' is not a pair"),
        (lambda: ops.limit(-1), "n is -1"),
        (lambda: ops.limit(1)(["ab"]), "'ab' is not a pair"),
        (lambda: ops.top(1.5), "n is 1.5"),
        (lambda: ops.top(1, by="value"), "must be a function"),
        (lambda: ops.top(1)([("a", float("nan"))]), "NaN"),
        (lambda: ops.sort_by(kv_value)([("a", float("nan"))]), "NaN"),
        (lambda: ops.top(1)([("a", None), ("b", 1)]), "have no order"),
        (lambda: ops.sample(10), "fraction is 10"),
        (lambda: ops.sample(float("nan")), "fraction is nan"),
        (lambda: ops.sample(0.5, seed=None), "seed is None"),
        (lambda: ops.sessionize(-1, abs), "timeout is -1"),
        (lambda: ops.sessionize(1, str)([("a", 1)]), "fromisoformat"),
        (lambda: ops.map_values(len)(["ab"]), "'ab' is not a pair"),
    ],
)
def test_mistakes_are_explained(mistake, message):
    with pytest.raises(MapReduceError, match=message):
        mistake()
