"""Jobs that could give a wrong answer without failing. Each gets the right one, or is refused."""

import decimal
import itertools
import math
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from operator import add, iadd
from random import random

import numpy
import pandas
import psutil
import pytest
from oracle import A, same
from test_faults import complaint, everywhere, failure  # noqa: F401

from mapreduce_fp import (
    MapReduceError,
    group_step,
    groupreduce,
    map_step,
    mapreduce,
    ops,
    pipeline,
    reduce_bucket,
    reduce_step,
    using_backend,
)

on_every_backend = pytest.mark.usefixtures("everywhere")
posix = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@on_every_backend
def test_swapped_arguments_are_refused_where_they_matter():
    for reducer, base in [
        (lambda acc, x: acc + 1, 0),
        (lambda count, _: count + 1, 0),
        (lambda count, line: count + 1, 0),
        (lambda total, v: total + v * v, 0),
        (lambda so_far, n: f"{so_far}{n},", ""),
    ]:
        assert "swapped" in complaint(same, reducer, base, A(10, 20, 30))
    assert mapreduce(same, lambda total, v: total + v, 0, A(10, 20, 30)) == A(60)
    assert mapreduce(same, lambda count, _: count, 0, A(10, 20)) == A(10)
    assert mapreduce(same, lambda acc, x: acc + x, "", A("a", "b")) == A("ab")
    assert mapreduce(same, lambda total, orders: orders + 1, 0, A(10, 20, 30)) == A(3)
    assert mapreduce(same, lambda acc, x: acc + x, 0, A(0.1, 0.2, 0.3)) == A(pytest.approx(0.6))


@on_every_backend
def test_a_reducer_in_hadoops_style_is_refused():
    class Job:
        def reducer(self, key, values):
            return key, len(values)

    def labelled(label, key, values):
        return label

    for reducer in (
        Job().reducer,
        partial(labelled, "x"),
        lambda word, counts: (word, sum(counts)),
    ):
        assert "group_step" in complaint(same, reducer, [], A(1))
    assert mapreduce(same, lambda n, seen: [*seen, n + len(seen)], [], A(5, 5)) == A([5, 6])
    assert mapreduce(same, lambda v, best: max(best, v), [], A([1], [2])) == A([2])


@on_every_backend
@pytest.mark.parametrize("combiner", [None, add])
def test_a_reducer_without_its_return_is_refused(combiner):
    data = A([1], [2]) if combiner else A([1])
    assert "None" in complaint(same, lambda v, acc: acc.extend(v), [], data, combiner=combiner)
    assert mapreduce(same, lambda v, acc: None if v.count(1) else acc, [], A([1])) == A(None)


@on_every_backend
def test_a_broken_combiner_is_blamed_by_name():
    def yielding(a, b):
        yield a + b

    def forgetful(a, b):
        a + b

    for combiner in (yielding, forgetful):
        assert f"combiner {combiner.__name__}" in complaint(
            same, add, 0, A(1, 2), combiner=combiner
        )
    assert "combiner" in complaint(same, add, 0, A(1, 2), combiner=lambda a, b: (n for n in (a, b)))


@dataclass
class Tally:
    n: int

    def __iadd__(self, other):
        self.n += other.n
        return self


def under_two_keys(value):
    return [("a", value), ("b", value)]


@on_every_backend
@pytest.mark.parametrize("combining", [False, True])
@pytest.mark.parametrize(
    "make", [lambda n: [1] * n, lambda n: Counter(x=n), Tally, lambda n: numpy.array([n])]
)
def test_a_value_under_two_keys_may_be_changed_in_place(make, combining):
    def adopt(value, so_far):
        return value if so_far is None else iadd(so_far, value)

    def steal(value, so_far):
        value += so_far
        return value

    for reducer, base in [(adopt, None), (steal, make(0))]:
        data = [make(1), make(1)]
        combiner = steal if combining else None
        result = mapreduce(under_two_keys, reducer, base, data, combiner=combiner)
        assert result == [("a", make(2)), ("b", make(2))] and data == [make(1), make(1)]
    merge_into_first = group_step(lambda key, values: [(key, iadd(values[0], values[1]))])
    assert merge_into_first(under_two_keys(make(1)) + under_two_keys(make(1))) == result


class Plain:
    def __init__(self):
        self.n = 1


@on_every_backend
def test_a_plain_object_under_two_keys_is_never_counted_twice():
    def adopt(value, so_far):
        if so_far is not None:
            value.n += so_far.n
        return value

    try:
        result = mapreduce(lambda _: under_two_keys(Plain()), adopt, None, range(2))
    except MapReduceError as error:
        assert "two keys" in str(error)
    else:
        assert [value.n for _, value in result] == [2, 2]


def test_plain_objects_keep_their_identity_serially():
    thing = Plain()
    result = mapreduce(under_two_keys, lambda v, acc: acc.append(v) or acc, [], [thing])
    assert result == [("a", [thing]), ("b", [thing])]


def test_the_lesson_called_by_hand_is_as_careful():
    shared = [1]
    assert groupreduce(iadd, [0], [A(shared), A(shared)]) == A([1, 0], [1, 0]) and shared == [1]
    with pytest.raises(MapReduceError, match="swapped"):
        reduce_bucket(lambda acc, x: acc + 1, 0, A(10, 20))


@pytest.mark.parametrize("kind", [int, float, Decimal, Fraction, numpy.int64])
@pytest.mark.parametrize("zeros", [0, 9, 5000])
def test_a_combiner_is_tested_on_differing_values_wherever_they_come(any_backend, kind, zeros):
    data = A(*map(kind, [0] * zeros + [1, 2, 3] + [0] * zeros))
    try:
        result = mapreduce(same, lambda v, a: a + v * v, 0, data, combiner=add, backend=any_backend)
    except MapReduceError as error:
        assert "changes the answer" in str(error)
    else:
        assert result == A(14)


@dataclass(frozen=True)
class Vector:
    x: float

    def __add__(self, other):
        return Vector(self.x + other.x)


@on_every_backend
@pytest.mark.parametrize(
    "kind", [numpy.float32, lambda x: numpy.array([x, 1]), Vector, lambda x: pandas.Series([x])]
)
def test_rounding_never_gets_a_lawful_combiner_refused(kind):
    values = [kind(x) for x in (0.1, 0.2, 0.3, 1e6, 0.7, -1e6)]
    [(_, total)] = mapreduce(same, add, kind(0), A(*values), combiner=add)
    assert numpy.ravel(getattr(total, "x", total))[0] == pytest.approx(1.3, abs=0.1)


def test_advice_is_given_only_where_it_applies():
    text = failure(TypeError, mapreduce, same, lambda v, acc: acc + v + None, 0, A(1))
    assert "called as lambda(1, 0)." in text
    assert "comes first" not in text and "group_step" not in text


def test_every_task_draws_its_own_random_numbers(any_backend):
    for draw in (random, numpy.random.rand):
        drawn = map_step(lambda _, draw=draw: [(draw(), 1)])(range(10_000), backend=any_backend)
        assert len(set(drawn)) == 10_000


RATES = """
import threading
RATE, OFFSET, LOCK = 1, 0, threading.Lock()
class Settings:
    scale = 1
def converted(n):
    return n * RATE
def locked(n):
    with LOCK:
        return [(n, n * RATE)]
"""


def test_workers_see_what_the_caller_has_set(python, tmp_path):
    (tmp_path / "rates.py").write_text(RATES, encoding="utf-8")
    done = python("""
        import rates
        from mapreduce_fp import map_step

        def importing(n):
            from rates import RATE
            return [(n, n * RATE)]

        for rate in (2, 3):
            rates.RATE = rates.Settings.scale = rate
            for mapper in [
                lambda n: [(n, n * rates.RATE)],
                lambda n: [(n, rates.converted(n))],
                lambda n: [(n, n * rates.Settings.scale)],
                rates.locked,
                importing,
            ]:
                for backend in ("processes", "simulated"):
                    print(map_step(mapper)([1], backend=backend)[0][1], end="")
    """)
    assert done.stdout == "2" * 10 + "3" * 10


@on_every_backend
def test_workers_round_as_the_caller_does():
    with decimal.localcontext(rounding=decimal.ROUND_UP, prec=3):
        thirds = map_step(lambda n: [(n, Decimal(n) / 3)])([1, 4])
    assert thirds == [(1, Decimal("0.334")), (4, Decimal("1.34"))]


def test_worker_processes_agree_on_a_hash():
    def slow_hash(word):
        time.sleep(0.02)
        return [(hash(word), 1)]

    with using_backend("processes", workers=2, chunk_size=1):
        assert len(mapreduce(slow_hash, add, 0, ["word"] * 40)) == 1


@on_every_backend
def test_records_that_the_next_one_would_spoil():
    def refilled():
        row = {"items": []}
        for n in range(1, 4):
            row["items"][:] = range(n)
            yield row

    sizes = map_step(lambda pair: [(pair[0], len(list(pair[1])))])
    assert sizes(itertools.groupby("aaabcc")) == [("a", 3), ("b", 1), ("c", 2)]
    assert mapreduce(lambda row: A(len(row["items"])), add, 0, refilled()) == A(6)


def test_a_data_frame_is_refused_but_its_rows_and_columns_are_not():
    frame = pandas.DataFrame({"n": [1, 2]})
    assert "to_dict('records')" in complaint(lambda n: A(n), add, 0, frame)
    for rows in (frame["n"], frame["n"].to_numpy(), (row.n for row in frame.itertuples())):
        assert mapreduce(lambda n: A(n), add, 0, rows) == A(3)


@pytest.mark.parametrize("gap", [math.nan, numpy.float32("nan"), pandas.NaT, pandas.NA])
def test_nan_has_no_place_in_an_order_however_deep(gap):
    for job in (ops.top(1), ops.sort_by(lambda p: p[1]), group_step(lambda *_: [], order_by=list)):
        with pytest.raises(MapReduceError, match="NaN"):
            job(A((1, [gap]), (2, [0])))


def test_running_out_of_memory_says_what_to_do(any_backend):
    with pytest.raises(MemoryError, match="combiner"):
        map_step(lambda n: [(n, bytes(2**60))])([1], backend=any_backend)


def test_deep_nesting_is_right_or_explained(any_backend):
    deep = []
    for _ in range(600):
        deep = [deep]
    try:
        result = mapreduce(same, lambda v, n: n + v.count(0) + 1, 0, A(deep), backend=any_backend)
    except MapReduceError as error:
        assert "nested too deeply" in str(error)
    else:
        assert result == A(1)


def test_a_job_inside_another_process_lets_it_exit(python):
    done = python("""
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import Process
        from mapreduce_fp import map_step

        def job():
            print(map_step(lambda n: [(n, n)])([1], backend="processes"), flush=True)

        if __name__ == "__main__":
            with ProcessPoolExecutor(1) as executor:
                executor.submit(job).result()
            (process := Process(target=job)).start()
            process.join()
    """)
    assert done.stdout == "[(1, 1)]\n" * 2


@posix
def test_ctrl_c_ends_a_job_on_threads(python):
    script = """
        import os, signal, time
        from mapreduce_fp import map_step
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def mapper(n):
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(600)
        try:
            map_step(mapper)([1], backend="threads")
        except KeyboardInterrupt:
            print("interrupted")
    """
    assert python(script).stdout == "interrupted\n"


def test_workers_end_if_the_caller_is_killed_while_they_start():
    script = "from mapreduce_fp import *; map_step(lambda n: [])(range(9), backend='processes')"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as caller:
        children = []
        while caller.poll() is None and not any("Loky" in str(c.cmdline()) for c in children):
            children = psutil.Process(caller.pid).children()
        caller.kill()
    deadline = time.monotonic() + 60
    while any(c.is_running() and c.status() != psutil.STATUS_ZOMBIE for c in children):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_no_way_of_updating_a_value_in_place_goes_unnoticed():
    def conditional(key, values):
        total = values[0] if values else 0
        total += values[1]
        return [(key, total)]

    def conditional_last(key, values):
        total = 0 if not values else values[0]
        total += values[1]
        return [(key, total)]

    def by_item(key, values):
        values[0] += values[1]
        return [(key, values[0])]

    def by_slice(key, values):
        values[0][1:] = values[1]
        return [(key, values[0])]

    def by_an_inner_function(key, values):
        def joined(first, second):
            first += second
            return first

        return [(key, joined(*values))]

    for group_reducer in (conditional, conditional_last, by_item, by_slice, by_an_inner_function):
        data = under_two_keys([1]) + under_two_keys([2])
        assert group_step(group_reducer)(data) == [("a", [1, 2]), ("b", [1, 2])]


def without_by_method(pair):
    pair[1].remove(pair[0])
    return [pair]


def without_by_deleting(pair):
    name, team = pair
    del team[team.index(name)]
    return [pair]


def without_by_a_helper(pair):
    return without_by_method(pair) if pair else []


def without_through_a_new_list(pair):
    name, team = pair
    (team if team else []).remove(name)
    return [pair]


@on_every_backend
@pytest.mark.parametrize(
    "without",
    [without_by_method, without_by_deleting, without_by_a_helper, without_through_a_new_list],
)
def test_a_later_mapper_may_change_a_list_that_two_pairs_hold(without):
    with_team = group_step(lambda _, team: [(name, team) for name in team])
    team_mates = pipeline(with_team, ops.keep(bool), map_step(without))
    data = [("red", "ann"), ("red", "bo"), ("red", "cy")]
    assert team_mates(data) == [("ann", ["bo", "cy"]), ("bo", ["ann", "cy"]), ("cy", ["ann", "bo"])]
    assert pipeline(team_mates, reduce_step(add, []))(data) == team_mates(data)


@on_every_backend
def test_a_mapper_may_change_a_row_that_a_join_gave_to_several_pairs():
    def with_total(pair):
        order, customer = pair[1]
        customer["spent"] += order
        return [(order, customer["spent"])]

    joined = ops.join([("ann", 1), ("ann", 2), ("ann", 4)], [("ann", {"spent": 10})])
    assert map_step(with_total)(joined) == [(1, 11), (2, 12), (4, 14)]
    assert mapreduce(with_total, add, 0, joined) == [(1, 11), (2, 12), (4, 14)]


def test_a_huge_table_that_every_record_holds_is_not_copied_for_each():
    def looked_up(record):
        counts = {}
        counts[record[0]] = record[1] is table
        return list(counts.items())

    table = dict.fromkeys(range(100_000))
    assert map_step(looked_up)([(n, table) for n in range(50_000)])[-1] == (49_999, True)


def test_a_later_mapper_that_fills_its_own_list_is_spared_the_copies():
    def mapper(pair):
        pairs = []
        count = 0
        for _ in pair[1]:
            count += 1
        pairs.append((count, pair[1] is team))
        return pairs

    team = ["ann", "bo"]
    assert pipeline(reduce_step(max, []), map_step(mapper))([("red", team)]) == [(2, True)]


@on_every_backend
def test_a_combiner_that_changes_a_plain_object_gets_its_own():
    def into_later(a, b):
        b.n += a.n
        return b

    def mapper(_):
        return under_two_keys(Plain())

    result = mapreduce(mapper, lambda v, s: s + v.n, 0, range(3), combiner=into_later)
    assert result == [("a", 3), ("b", 3)]


@on_every_backend
def test_a_marker_is_still_itself_on_a_worker():
    missing = object()
    job = group_step(lambda key, values: [(values[0] is missing, values[0])])
    assert job([("a", missing), ("b", 1)]) == [(True, missing), (False, 1)]


class Side:
    def __init__(self, name):
        self.name = name


LEFT = Side("left")


@pytest.mark.parametrize("rows", [4, 60_000])
def test_a_tag_of_a_plain_class_is_still_itself_on_a_worker(any_backend, rows):
    class Local:
        pass

    right = Local()
    job = pipeline(
        map_step(lambda n: [(n % 3, LEFT if n % 4 else right)]),
        group_step(lambda key, tags: [(tag is LEFT, tag) for tag in tags]),
        map_step(lambda pair: [((pair[0], pair[1] == right), pair[1])]),
        group_step(lambda key, tags: [(key, (len(tags), tags[0]))]),
    )
    expected = [((False, True), (rows // 4, right)), ((True, False), (rows * 3 // 4, LEFT))]
    with using_backend(any_backend):
        assert job(range(rows)) == expected
        assert map_step(lambda tag: [(tag is right, 1)])([LEFT, right]) == [(False, 1), (True, 1)]


@on_every_backend
def test_a_tag_that_the_caller_changes_between_jobs_arrives_as_it_is_now():
    side = Side("before")
    job = map_step(lambda n: [(side.name, side)])
    assert job([1]) == [("before", side)]
    side.name = "after"
    assert job([1]) == [("after", side)]


@on_every_backend
def test_a_tag_in_the_records_is_known_to_a_later_round_that_keeps_it_in_a_dict():
    sides = {"left": Side(("l", 1)), "right": Side(("r", 2))}
    job = pipeline(
        group_step(lambda key, tags: [(key, tag) for tag in tags]),
        group_step(lambda key, tags: [(key, [tag is sides["left"] for tag in tags])]),
    )
    assert job(A(*sides.values())) == A([True, False])


@on_every_backend
def test_every_tag_of_a_long_table_is_still_itself():
    sides = {n: Side(n) for n in range(150)}
    job = pipeline(
        map_step(lambda n: [(n, sides[n])]),
        group_step(lambda n, tags: [(n, [tag is sides[n] for tag in tags])]),
    )
    assert job([0, 149, 149]) == [(0, [True]), (149, [True, True])]


@on_every_backend
def test_a_tag_that_comes_back_leaves_the_original_as_it_is():
    source = Side(0)

    def numbers():
        for source.name in range(20):
            yield source.name

    assert len(map_step(lambda n: [(n, source)])(numbers())) == 20
    assert source.name == 19


def test_neither_repeats_nor_large_numbers_hide_a_bad_combiner():
    ones, times = A(*[1] * 1000), A(*(1.7e9 + n for n in range(10)))
    assert "changes" in complaint(same, lambda v, s: s + min(v, 100), 0, ones, combiner=add)
    assert "changes" in complaint(same, lambda v, s: s + 1.0, 0, times, combiner=max)


def test_names_and_shapes_that_only_resemble_a_mistake():
    assert mapreduce(same, lambda running_time, total: total + running_time / 60, 0, A(60)) == A(1)
    best = mapreduce(same, lambda v, b: [max(v, max(b))] if len(b) else [v], [], A(1, 3, 2))
    assert best == A([3])
