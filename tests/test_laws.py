from operator import add, sub

import pytest
from hypothesis import strategies as st
from oracle import words
from test_worked_examples import document_frequency, keyed_by_document

from mapreduce_fp import MapReduceError, map_step, pipeline, reduce_step
from mapreduce_fp.laws import check_laws, find_difference

texts = st.lists(st.sampled_from("abc")).map(" ".join)
documents = st.lists(st.tuples(st.integers(0, 3), texts))


def test_addition_obeys_every_law():
    assert check_laws(add, 0, st.integers(), combiner=add)
    assert check_laws(add, 0.0, st.floats(-1e6, 1e6), combiner=add)


def test_subtraction():
    laws = check_laws(sub, 0, st.integers(), combiner=sub)
    assert [bool(law) for law in laws] == [False, False, True, False] and not laws
    assert laws.associative.counterexample == (0, 0, 1)
    assert "sub(sub(0, 0), 1) gives -1\n  sub(0, sub(0, 1)) gives 1" in repr(laws)
    assert "depend on the chunks" in repr(laws)


def test_a_mean_of_two():
    laws = check_laws(lambda a, b: (a + b) / 2, 0, st.integers(-99, 99))
    assert (bool(laws.associative), bool(laws.commutative), laws.combiner) == (False, True, None)


def test_a_base_case_of_one():
    laws = check_laws(add, 1, st.integers())
    assert laws.associative and laws.commutative and laws.neutral.counterexample == (0,)


def test_a_reducer_that_works_in_place_or_cannot_take_its_own_results():
    assert check_laws(lambda a, b: b.update(a) or b, set(), st.sets(st.integers()))
    laws = check_laws(lambda value, so_far: [value, *so_far], [], st.integers())
    assert "raises TypeError" in repr(laws.associative)


def test_the_document_frequency_pipelines_part_on_a_repeated_word():
    difference = find_difference(document_frequency, keyed_by_document, documents)
    assert difference == [(0, "a a")]
    assert "first gives [('a', 1)]\n  the second gives [('a', 2)]" in repr(difference)


def test_equal_jobs_reordered_results_and_crashes():
    count = pipeline(map_step(words), reduce_step(add, 0))
    combined = pipeline(map_step(words), reduce_step(add, 0, combiner=add))
    assert find_difference(count, combined, documents) is None
    assert "Only the order" in repr(find_difference(count, lambda d: sorted(count(d)), documents))
    crash = find_difference(count, lambda data: [data[0]], documents)
    assert crash and crash == [] and "raises IndexError" in repr(crash)


def test_a_strategy_is_needed():
    with pytest.raises(MapReduceError, match="not a Hypothesis strategy"):
        check_laws(add, 0, [1, 2, 3])


def test_nothing_is_left_among_the_users_files(python, tmp_path):
    python("""
        from hypothesis import strategies as st
        from mapreduce_fp.laws import check_laws
        check_laws(max, "", st.text())
    """)
    assert [path.name for path in tmp_path.iterdir()] == ["script.py"]


def test_a_slow_job_is_judged_like_any_other(python):
    done = python("""
        import time
        from hypothesis import settings, strategies as st
        settings.load_profile("default")  # Unlike the profile for CI, it has a deadline.
        from mapreduce_fp.laws import find_difference
        def slow_sum(numbers):
            time.sleep(0.3)
            return sum(numbers)
        print(find_difference(sum, slow_sum, st.just([1, 2])))
    """)
    assert done.stdout == "None\n"
