"""On "processes", large outputs stay with the worker that made them."""

import os
import threading
import time
from collections import Counter

import pytest

from mapreduce_fp import MapReduceError, group_step, map_step, pipeline, using_backend

LARGE = 90_000


def spread(pair):
    key, number = pair
    return [(number * 7919 % 30_011, key), (key % 1000, number)]


def summary(key, values):
    return [(key, values[0] + 3 * values[-1] + len(values))]


@pytest.mark.parametrize(("workers", "chunk_size"), [(1, None), (2, None), (3, None), (2, 25_000)])
def test_a_long_chain_gives_a_plain_loops_answer(workers, chunk_size):
    pairs = expected = [(n, n) for n in range(LARGE)]
    for _ in range(3):
        groups = {}
        for key, value in (new for pair in expected for new in spread(pair)):
            groups.setdefault(key, []).append(value)
        expected = [pair for group in groups.items() for pair in summary(*group)]
    job = pipeline(*[map_step(spread), group_step(summary)] * 3, map_step(lambda pair: [pair]))
    with using_backend("processes", workers=workers, chunk_size=chunk_size):
        assert job(pairs) == expected


def test_one_hot_key_is_gathered_from_every_worker():
    job = pipeline(map_step(lambda n: [(0, n)]), group_step(lambda key, values: [(key, values)]))
    with using_backend("processes", workers=2):
        assert job(range(LARGE)) == [(0, list(range(LARGE)))]


def test_a_value_is_pickled_at_most_once_on_its_way_to_the_reducer():
    class Traveller:
        def __init__(self, journeys=0):
            self.journeys = journeys

        def __reduce__(self):
            return (type(self), (self.journeys + 1,))

    job = pipeline(
        map_step(lambda n: [(n % 2, Traveller())]),
        group_step(lambda key, values: Counter(value.journeys for value in values).items()),
    )
    with using_backend("processes", workers=2, chunk_size=LARGE):
        journeys = Counter()
        for times, values in job(range(2 * LARGE)):
            journeys[times] += values
    assert journeys == {0: LARGE, 1: LARGE}


def test_two_reduce_tasks_on_one_worker_never_see_each_others_changes():
    class Row:
        def __init__(self):
            self.visits = 0

    def under_two_keys(_):
        row = Row()
        return [("a", row), ("b", row)]

    def visit(key, rows):
        for row in rows:
            row.visits += 1
        return [(key, sum(row.visits for row in rows))]

    job = pipeline(map_step(under_two_keys), group_step(visit))
    with using_backend("processes", workers=1, chunk_size=20_000):
        assert job(range(20_000)) == [("a", 20_000), ("b", 20_000)]


def test_a_large_result_that_cannot_be_sent_is_named():
    with pytest.raises(MapReduceError, match=r"lock.*cannot be sent"):
        map_step(lambda n: [(i, threading.Lock()) for i in range(n)])([LARGE], backend="processes")


@pytest.mark.parametrize("side", ["map", "reduce"])
def test_shared_state_is_refused_when_its_inputs_are_on_shelves(side):
    seen = []

    def remembering(key, values=()):
        seen.append(1)
        return [(key, len(seen))]

    last = group_step(remembering)
    if side == "map":
        last = pipeline(group_step(summary), map_step(remembering))
    with using_backend("processes", workers=2), pytest.raises(MapReduceError, match="'seen'"):
        pipeline(map_step(lambda n: [(n // 3, n)]), last)(range(LARGE))


def test_shared_state_is_refused_even_if_the_task_has_changed_its_records():
    seen = set()

    def if_new(pair):
        name = pair[1].pop("name")
        is_new = name not in seen
        seen.add(name)
        return [(name, 1)] * is_new

    rows = map_step(lambda n: [(n // 3, n)]), group_step(lambda k, _: [(k, {"name": k % 100})])
    with using_backend("processes", workers=2), pytest.raises(MapReduceError, match="'seen'"):
        pipeline(*rows, map_step(if_new))(range(LARGE))


def shelf_sizes(_record):
    from mapreduce_fp.backends.processes import shelf

    return [(os.getpid(), len(vars(shelf)["_SHELF"]))]


def test_nothing_piles_up_over_rounds_or_after_a_failed_job():
    one_round = [map_step(lambda pair: [pair, pair]), group_step(summary)]
    pairs = [(n, n) for n in range(LARGE // 3)]
    sizes = map_step(lambda pair: shelf_sizes(pair) if pair[0] == 0 else [])
    with using_backend("processes", workers=1):
        [(pid, size)] = pipeline(*one_round * 4, sizes)(pairs)
        assert size == 1
        with pytest.raises(ZeroDivisionError):
            pipeline(*one_round, map_step(lambda pair: 1 / 0))(pairs)
        assert sizes([(0, 0)]) == [(pid, 0)]


def test_a_worker_with_a_very_full_shelf_is_not_taken_for_a_leak():
    def heavy(n):
        time.sleep(1.1)  # loky looks at a worker's memory once a second.
        return [(n, b"x" * 400_000_000), *[(n, b"")] * LARGE]

    job = pipeline(map_step(heavy), group_step(lambda key, values: [(key, len(values[0]))]))
    with using_backend("processes", workers=1):
        assert job([7]) == [(7, 400_000_000)]


@pytest.mark.skipif(os.name != "posix", reason="sets a POSIX limit")
def test_a_low_limit_on_open_files_does_not_stop_many_workers(python):
    done = python("""
        import resource
        from mapreduce_fp import map_step, using_backend
        _, highest = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (24, highest))
        with using_backend("processes", workers=6):
            print(len(map_step(lambda n: [(n, n)])(range(100))))
    """)
    assert (done.stdout, done.stderr) == ("100\n", "")
