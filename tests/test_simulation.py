"""The simulated cluster: its answers, its schedule, and laws.check_job."""

from collections import Counter
from itertools import pairwise
from operator import add, sub
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import plain_mapreduce
from test_one_answer import chunk_sizes, folds, mappers, records

from mapreduce_fp import MapReduceError, Simulation, map_step, mapreduce, using_backend
from mapreduce_fp.backends.schedule import Troubles, schedule
from mapreduce_fp.laws import check_job, simulations

sizes = st.lists(st.integers(0, 9), max_size=8)


@settings(max_examples=150)
@given(mappers, folds, records, chunk_sizes, simulations())
def test_every_simulation_gives_the_oracles_answer(mapper, fold, data, chunk_size, simulation):
    with using_backend(simulation, chunk_size=chunk_size):
        result = mapreduce(mapper, *fold, data)
    assert repr(result) == repr(plain_mapreduce(mapper, *fold, data))


@settings(max_examples=300)
@given(sizes, sizes, simulations())
def test_a_schedule_follows_the_papers_rules(maps, reduces, simulation):
    troubles = Troubles(
        simulation.workers, simulation.crashes, simulation.stragglers, simulation.backups
    )
    attempts = schedule(maps, reduces, troubles, Random(simulation.seed))
    assert attempts == schedule(maps, reduces, troubles, Random(simulation.seed))
    counted = sorted((a.side, a.task) for a in attempts if a.outcome == "counted")
    assert counted == [("map", n) for n in range(len(maps))] + [
        ("reduce", n) for n in range(len(reduces))
    ]
    for worker in range(simulation.workers):
        own = [a for a in attempts if a.worker == worker]
        assert all(earlier.end <= later.start for earlier, later in pairwise(own))
        assert all(a.outcome != "crashed" for a in own[:-1])
        if own and own[-1].outcome == "crashed":
            assert all(a.outcome != "counted" for a in own if a.side == "map")
    for reduce in (a for a in attempts if a.side == "reduce"):
        assert reduce.outcome != "lost"
        finished = [a for a in attempts if a.side == "map" and a.outcome in ("counted", "lost")]
        assert {a.task for a in finished if a.end <= reduce.start} == set(range(len(maps)))
    crashed = sum(a.outcome == "crashed" for a in attempts)
    assert min(simulation.crashes, len(maps), 1) <= crashed <= simulation.crashes
    assert simulation.backups or not any(a.backup for a in attempts)


def test_backups_make_up_for_a_straggler():
    def finish(**troubles):
        return max(a.end for a in schedule([10] * 6, [10] * 3, Troubles(3, **troubles), Random(0)))

    assert finish() < finish(stragglers=1, backups=True) < finish(stragglers=1)


def test_a_crash_repeats_side_effects_but_not_pairs(capsys):
    job = map_step(lambda n: print(n) or [(n, n)])
    assert job(range(12), backend=Simulation(crashes=2)) == [(n, n) for n in range(12)]
    printed = Counter(capsys.readouterr().out.split())
    assert len(printed) == 12 and max(printed.values()) > 1


def test_a_task_gets_its_own_records():
    data = [[1], [2]]
    map_step(lambda row: row.clear() or [])(data, backend="simulated")
    assert data == [[1], [2]]


@pytest.mark.parametrize(
    "options", [{"workers": 0}, {"crashes": 3}, {"stragglers": 4}, {"seed": None}, {"crashes": -1}]
)
def test_impossible_simulations_are_refused(options):
    with pytest.raises(MapReduceError, match=f"{next(iter(options))} is"):
        Simulation(**options)


def test_check_job_passes_a_sound_job():
    def job(numbers):
        return mapreduce(lambda n: [(n % 3, n)], sub, 1, numbers)

    assert check_job(job, st.lists(st.integers())) is None


def test_check_job_finds_a_smallest_case_of_shared_state():
    def firsts(numbers):
        seen = set()
        return mapreduce(lambda n: [] if n in seen else seen.add(n) or [(n, 1)], add, 0, numbers)

    found = check_job(firsts, st.lists(st.integers()))
    assert found and found.records == [0] and "'seen'" in repr(found)
    with pytest.raises(MapReduceError), using_backend(found.simulation):
        firsts(found.records)


def test_check_job_finds_a_job_that_needs_the_same_object():
    class Tag:
        def __init__(self):
            self.notes = []

    def job(numbers):
        tag = Tag()
        return mapreduce(
            lambda n: [(n, tag)], lambda v, _: v is tag, None, numbers, backend="serial"
        )

    records, _simulation = check_job(job, st.lists(st.integers()))
    assert records == [0]


def test_check_job_wants_lists_of_records():
    with pytest.raises(MapReduceError, match=r"st\.lists"):
        check_job(map_step(list), st.integers())


def test_a_schedule_of_very_many_tasks_counts_each_once():
    attempts = schedule([1] * 30_000, [5] * 3, Troubles(3, crashes=1, backups=True), Random(0))
    counted = sorted(attempt[:2] for attempt in attempts if attempt.outcome == "counted")
    assert counted == [("map", n) for n in range(30_000)] + [("reduce", n) for n in range(3)]
