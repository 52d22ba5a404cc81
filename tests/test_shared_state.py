"""Tasks share nothing: state in a captured variable is refused, and a cache is not."""

import functools
import itertools
import logging
import random
import re
import textwrap
from collections import Counter, OrderedDict, defaultdict
from dataclasses import dataclass
from operator import add
from pathlib import Path

import numpy
import pytest
from conftest import open_backend

from mapreduce_fp import MapReduceError, group_step, map_step, mapreduce, ops, using_backend

WORDS = "to be or not to be that is the question to ask".split()  # noqa: SIM905


@pytest.fixture(
    scope="module", params=["simulated", "processes", "process executor", "map function", "dask"]
)
def apart(request):
    """Each backend whose tasks get copies."""
    if request.param == "dask":
        yield request.getfixturevalue("client")
    else:
        with open_backend(request.param) as opened:
            yield opened


def remembering_set():
    seen = set()
    return lambda word: [] if word in seen else seen.add(word) or [(word, 1)]


def output_list():
    found = []
    return lambda word: found.append(word) or []


def output_set():
    found = set()
    return lambda word: found.add(word) or [(word, 1)]


def output_dict():
    found = {}

    def mapper(word):
        found[word] = len(word)
        return []

    return mapper


def output_index():
    found = defaultdict(set)
    return lambda word: found[word[0]].add(word) or []


def tally():
    counts = Counter()
    return lambda word: counts.update([word]) or [(word, counts[word])]


def numbering_dict():
    ids = {}
    return lambda word: [(ids.setdefault(word, len(ids)), 1)]


def line_number():
    number = 0

    def mapper(word):
        nonlocal number
        number += 1
        return [(number, 1)]

    return mapper


def largest_so_far():
    best = 0

    def mapper(word):
        nonlocal best
        best = max(best, ord(word[0]))
        return []

    return mapper


def header():
    first = None

    def mapper(word):
        nonlocal first
        first = first or word
        return [(first, 1)]

    return mapper


def counter():
    ids = itertools.count()
    return lambda word: [(next(ids), 1)]


def generator():
    ids = (n for n in range(100))
    return lambda word: [(next(ids), 1)]


def seeded():
    chance = random.Random(1)
    return lambda word: [(chance.random(), 1)]


def seeded_numpy():
    chance = numpy.random.default_rng(1)
    return lambda word: [(float(chance.random()), 1)]


def default_argument():
    return lambda word, seen=[]: seen.append(word) or [(len(seen), 1)]


def through_a_helper():
    seen = []

    def place(word):
        seen.append(word)
        return len(seen)

    return lambda word: [(place(word), 1)]


def attribute_that_appears():
    class Notes:
        pass

    notes = Notes()

    def mapper(word):
        notes.words = getattr(notes, "words", 0) + 1
        return [(word, 1)]

    return mapper


def largest_in_an_attribute():
    class Notes:
        pass

    notes = Notes()

    def mapper(word):
        notes.best = max(word, getattr(notes, "best", ""))
        return [(notes.best, 1)]

    return mapper


def callable_object():
    class Numberer:
        def __init__(self):
            self.count = 0

        def __call__(self, word):
            self.count += 1
            return [(word, 1)]

    return Numberer()


def class_attribute():
    class Tally:
        total = 0

    def mapper(word):
        Tally.total += 1
        return [(Tally.total, 1)]

    return mapper


def partial_argument():
    def note(seen, word):
        seen.append(word)
        return []

    return functools.partial(note, [])


def totals_in_a_table():
    class Account:
        def __init__(self):
            self.total = 0

    accounts = [Account() for _ in range(200)]

    def mapper(word):
        accounts[150 + len(word)].total += 1
        return [(word, 1)]

    return mapper


def tally_that_is_cleared():
    counts = {}

    def mapper(word):
        if len(counts) > 100:
            counts.clear()
        counts[word] = counts.get(word, 0) + 1
        return [(word, 1)]

    return mapper


SHARING = {
    remembering_set: "'seen'",
    output_list: "'found'",
    output_set: "'found'",
    output_dict: "'found'",
    output_index: "'found'",
    tally: "'counts'",
    numbering_dict: "'ids'",
    line_number: "'number'",
    largest_so_far: "'best'",
    header: "'first'",
    counter: "'ids'.*enumerate",
    generator: "'ids'.*enumerate",
    seeded: "'chance'.*seeded by the record",
    seeded_numpy: "'chance'.*seeded by the record",
    default_argument: "'seen'",
    through_a_helper: "'seen'",
    attribute_that_appears: "'notes'",
    largest_in_an_attribute: "'notes'",
    callable_object: "Numberer",
    class_attribute: "'total'",
    partial_argument: "argument of note",
    totals_in_a_table: "'accounts'",
    tally_that_is_cleared: "'counts'",
}


@pytest.mark.parametrize("make", SHARING, ids=lambda make: make.__name__)
def test_shared_state_is_refused_by_name(apart, make):
    for chunk_size in (None, 1):
        with (
            using_backend(apart, chunk_size=chunk_size),
            pytest.raises(MapReduceError, match=SHARING[make]),
        ):
            mapreduce(make(), add, 0, WORDS)


@pytest.mark.parametrize("readings", [[5] * 40 + [9] * 40, [5] * 40 + [9] + [5] * 39])
def test_a_largest_so_far_is_refused_however_late_it_rises(apart, readings):
    best = 0

    def mapper(reading):
        nonlocal best
        best = max(best, reading)
        return [(best, 1)]

    with using_backend(apart, chunk_size=5), pytest.raises(MapReduceError, match="'best'"):
        mapreduce(mapper, add, 0, readings)


def test_a_scripts_own_classes_are_judged_as_a_modules_are(python):
    """Run this file's examples as __main__, which on a worker is another program."""
    script = Path(__file__).read_text(encoding="utf-8") + textwrap.dedent("""
        for make in SHARING:
            test_shared_state_is_refused_by_name("processes", make)
        print(len(SHARING), mapreduce(lazy_model(), add, 0, ["to"], backend="processes"))
    """)
    done = python(script, PYTHONPATH=str(Path(__file__).parent))
    assert done.stdout == f"{len(SHARING)} [(2.0, 1)]\n"


def test_state_in_reducers_and_in_operators_is_refused(apart):
    found = []
    for job in [
        group_step(lambda key, values: found.append(key) or []),
        ops.keep(lambda pair: found.append(pair) or True),
    ]:
        with pytest.raises(MapReduceError, match="'found'"):
            job([(word, 1) for word in WORDS], backend=apart)
    assert found == []


def dict_cache():
    lengths = {}

    def mapper(word):
        if word not in lengths:
            lengths[word] = len(word)
        return [(lengths[word], 1)]

    return mapper


def bounded_cache():
    recent = OrderedDict()

    def mapper(word):
        recent[word] = recent.pop(word, None) or word.upper()
        if len(recent) > 3:
            recent.popitem(last=False)
        return [(recent[word], 1)]

    return mapper


def cache_that_is_cleared():
    lengths = {}

    def mapper(word):
        if len(lengths) > 4:
            lengths.clear()
        return [(lengths.setdefault(word, len(word)), 1)]

    return mapper


def cache_of_the_last_number():
    last, square = -1, 1

    def mapper(word):
        nonlocal last, square
        if len(word) != last:
            last, square = len(word), len(word) ** 2
        return [(square, 1)]

    return mapper


def cached_attributes():
    class Scale:
        @functools.cached_property
        def factor(self):
            return 3

        @staticmethod
        @functools.cache
        def size(word):
            return len(word)

    scale = Scale()
    return lambda word: [(scale.factor * scale.size(word), 1)]


def decorated_cache():
    length = functools.cache(lambda word: len(word))
    return lambda word: [(length(word), 1)]


def checked_once():
    valid = set()

    def mapper(word):
        if word not in valid:
            assert word.isalpha()
            valid.add(word)
        return [(word, 1)]

    return mapper


def lazy_model():
    @dataclass
    class Model:
        weights: object

    model = None

    def mapper(word):
        nonlocal model
        model = model or Model(numpy.arange(20.0))
        return [(float(model.weights[len(word)]), 1)]

    return mapper


def lazy_number():
    size = 0

    def mapper(word):
        nonlocal size
        size = size or len(WORDS)
        return [(size, 1)]

    return mapper


def cache_with_chance():
    lengths = {}
    return lambda word: [(lengths.setdefault(word, len(word)), random.random() * 1e-300 + 1)]


def reseeded():
    pattern, log = re.compile("[aeiou]"), logging.getLogger("job")

    def mapper(word):
        log.debug(word)
        return [(random.Random(word).randrange(3), len(pattern.findall(word)))]

    return mapper


SOUND = [
    dict_cache,
    bounded_cache,
    cache_that_is_cleared,
    cache_of_the_last_number,
    cached_attributes,
    decorated_cache,
    checked_once,
    lazy_model,
    lazy_number,
    cache_with_chance,
    reseeded,
]


@pytest.mark.parametrize("make", SOUND, ids=lambda make: make.__name__)
def test_a_cache_or_a_model_is_not_refused(apart, make):
    for chunk_size in (None, 1):
        with using_backend(apart, chunk_size=chunk_size):
            result = mapreduce(make(), add, 0, WORDS)
        assert result == mapreduce(make(), add, 0, WORDS)


def test_the_trial_of_a_cache_prints_nothing(capsys):
    cached = dict_cache()
    map_step(lambda word: print(word) or cached(word))(WORDS, backend="simulated")
    assert capsys.readouterr().out.split() == WORDS


def test_state_in_another_module_is_refused_and_left_alone(python, tmp_path):
    (tmp_path / "tally.py").write_text(
        "SEEN = set()\ndef is_new(x):\n    new = x not in SEEN\n    SEEN.add(x)\n    return new",
        encoding="utf-8",
    )
    done = python("""
        import tally
        from mapreduce_fp import MapReduceError, map_step
        for backend in ("simulated", "processes"):
            try:
                map_step(lambda n: [(n, 1)] * tally.is_new(n))([1, 2, 1, 2], backend=backend)
            except MapReduceError as error:
                print("'SEEN'" in str(error), tally.SEEN)
    """)
    assert done.stdout == "True set()\n" * 2
