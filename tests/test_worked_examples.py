"""The lessons' own examples, with their known answers."""

from collections import Counter
from operator import add

import pytest
from oracle import words
from toolz import compose_left, pipe

from mapreduce_fp import (
    MapReduceError,
    accumulate,
    group_step,
    groupreduce,
    kv_key,
    kv_value,
    make_kv_pair,
    map_step,
    mapreduce,
    pipeline,
    reduce_bucket,
    reduce_step,
    sort_into_buckets,
)
from mapreduce_fp.demo import most_frequent, real_most_frequent
from mapreduce_fp.songs import all_songs, song1, song2, song3


def test_the_songs():
    assert all_songs == song1 + song2 + song3
    assert words(all_songs[2]) == [("please", 1), ("please", 1), ("me", 1)]
    buckets = sort_into_buckets(map(words, all_songs))
    assert buckets[0] == [("i", 1)] * 4
    assert [kv_key(bucket[0]) for bucket in buckets[1:4]] == ["saw", "her", "standing"]
    counts = mapreduce(words, add, 0, all_songs)
    assert counts == groupreduce(add, 0, buckets)
    assert counts[:3] == [("i", 4), ("saw", 1), ("her", 1)]
    assert {"please": 2, "all": 2, "have": 2}.items() <= dict(counts).items()
    assert most_frequent([("her", 1), ("i", 4), ("saw", 1)]) == [("i", 4)]
    assert real_most_frequent(all_songs) == [("i", 4)]


def test_four_documents():
    texts = ["hello world", "oh hi there world", "why hello there , world"]
    counts = mapreduce(words, add, 0, enumerate([*texts, "world ! how the hell are ya ?"]))
    assert {"hello": 2, "world": 4, "there": 2, "oh": 1, "hi": 1}.items() <= dict(counts).items()


document_frequency = pipeline(
    map_step(lambda pair: [((pair[0], word), 1) for word in pair[1].split()]),
    group_step(lambda key, ones: [(key[1], 1)]),
    reduce_step(add, 0),
)
keyed_by_document = pipeline(
    map_step(lambda pair: [(pair[0], word) for word in pair[1].split()]),
    group_step(lambda document, its_words: [(word, 1) for word in its_words]),
    reduce_step(add, 0),
)


def test_document_frequency_and_its_tempting_variant():
    documents = list(enumerate(["here are some words", "words words words", "here are words"]))
    assert dict(document_frequency(documents)) == {"here": 2, "are": 2, "some": 1, "words": 3}
    assert dict(keyed_by_document(documents))["words"] == 5


def test_counting_inside_the_mapper_sends_one_pair():
    def precount(pair):
        return Counter(pair[1].split()).items()

    document = [("d", "la la la la la")]
    assert [len(sort_into_buckets(map(m, document))[0]) for m in (words, precount)] == [5, 1]
    assert mapreduce(precount, add, 0, document) == mapreduce(words, add, 0, document)


def test_pairs_are_tuples_and_lists_are_read_as_pairs():
    assert make_kv_pair("a", 1) == ("a", 1)
    assert (kv_key(["a", 1]), kv_value(["a", 1])) == ("a", 1)
    assert map_step(lambda n: [["a", n]])([1]) == [("a", 1)]
    for helper in (kv_key, kv_value):
        with pytest.raises(MapReduceError, match="'to' is not a pair"):
            helper("to")


def test_accumulate_is_a_loop():
    assert accumulate(add, 0, range(100_000)) == 100_000 * 99_999 // 2


def test_a_bucket_reads_as_a_list_of_pairs():
    pairs = [("a", 1), ("a", 2)]
    [bucket] = sort_into_buckets([pairs])
    assert (bucket[-1], bucket[1:], len(bucket), repr(bucket)) == (
        ("a", 2),
        pairs[1:],
        2,
        repr(pairs),
    )
    assert pairs == bucket != pairs[:1]
    assert bucket + pairs == pairs + bucket == pairs * 2
    assert sorted(sort_into_buckets([[("b", 1)], pairs]))[0] == pairs
    assert sort_into_buckets([bucket, bucket]) == [pairs * 2]
    assert bucket == pairs


@pytest.mark.parametrize("bucket", [[], [("a", 1), ("b", 1)]])
def test_a_typed_in_bucket_has_one_key(bucket):
    with pytest.raises(MapReduceError, match="one key"):
        reduce_bucket(add, 0, bucket)


def test_jobs_are_immutable_reusable_functions():
    base = []
    collect = reduce_step(lambda value, so_far: [value, *so_far], base)
    base.append("later")
    split = map_step(words)
    expected = [("a", [1, 1])]
    assert pipe([(0, "a a")], split, collect) == expected
    assert compose_left(split, collect)([(0, "a a")]) == expected
    assert pipeline(pipeline(split), pipeline(), collect)([(0, "a a")]) == expected
    with pytest.raises(AttributeError):
        split.steps = ()
    with pytest.raises(MapReduceError, match="map_step"):
        pipeline(words)


def test_neighbouring_maps_run_in_one_pass():
    calls = []

    def noting(name):
        return map_step(lambda pair: calls.append(name) or [pair])

    pipeline(noting("first"), noting("second"))([("a", 1), ("b", 2)])
    assert calls == ["first", "second", "first", "second"]
