"""The benchmarks' inputs, and each workload as a mapreduce_fp user would write it."""

import itertools
import random
import string
from collections import Counter
from operator import add
from pathlib import Path

from mapreduce_fp import group_step, map_step, mapreduce, ops, pipeline, reduce_step

ROUNDS = 10


def generated_lines(words):
    """Lines of ten words, drawn by Zipf's law from one vocabulary of about 50,000."""
    rng = random.Random(1)
    spellings = (rng.choices(string.ascii_lowercase, k=rng.randint(3, 8)) for _ in range(52_000))
    vocabulary = list(map("".join, spellings))
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    for _ in range(words // 10):
        yield " ".join(rng.choices(vocabulary, cum_weights=weights, k=10))


def repeated_lines(paths, words):
    """The lines of real texts, over and over."""
    lines = [line for path in paths for line in Path(path).read_text("utf-8-sig").splitlines()]
    for line in itertools.cycle(lines):
        if words <= 0:
            return
        words -= len(line.split())
        yield line


def as_documents(lines):
    return (f"doc{number // 50} {line}" for number, line in enumerate(lines))


def hot_lines(count):
    """Readings of which nine in ten have the same key."""
    rng = random.Random(2)
    for _ in range(count):
        yield f"{'hot' if rng.random() < 0.9 else rng.randrange(1000)} {rng.randrange(100)}"


def tables(rows):
    """Orders, and a tenth as many customers."""
    rng = random.Random(3)
    orders = [(rng.randrange(rows // 10), number) for number in range(rows)]
    return orders, [(number, f"name{number}") for number in range(rows // 10)]


def links(pages):
    rng = random.Random(4)
    return [(page, rng.sample(range(pages), 5)) for page in range(pages)]


def save(lines, path):
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return str(path)


# The work that every contender must do on a line.


def words(line):
    return [(word, 1) for word in line.split()]


def bigrams(line):
    tokens = line.split()
    return [(bigram, 1) for bigram in zip(tokens, tokens[1:])]  # noqa: RUF007


def postings(line):
    document, *tokens = line.split()
    return [(word, document) for word in tokens]


def readings(line):
    key, value = line.split()
    return [(key, int(value))]


def busy(line):
    """Loop for as many steps as the line says."""
    state = 0
    for step in range(int(line)):
        state = (state * 31 + step) % 1_000_003
    return [(state % 10, 1)]


# Our jobs. Records are (file name, line), as read_lines gives them.


def summing(mapper):
    return pipeline(map_step(lambda pair: mapper(pair[1])), reduce_step(add, 0, combiner=add))


word_count, bigram_count, hot_key, cpu_bound = map(summing, [words, bigrams, readings, busy])
inverted_index = pipeline(
    map_step(lambda pair: postings(pair[1])),
    group_step(lambda word, documents: [(word, sorted(set(documents)))]),
)


def join(both):
    return ops.join(*both)


def pagerank(pages):
    def share(pair):
        page, (rank, targets) = pair
        part = rank / len(targets)
        return [(page, targets), *[(target, part) for target in targets]]

    def gather(page, values):
        received = 0.0
        for value in values:
            if type(value) is list:
                targets = value
            else:
                received += value
        return [(page, (0.15 / count + 0.85 * received, targets))]

    count = len(pages)
    return pipeline(
        map_step(lambda pair: [(pair[0], (1 / count, pair[1]))]),
        *[map_step(share), group_step(gather)] * ROUNDS,
        map_step(lambda pair: [(pair[0], pair[1][0])]),
    )(pages)


def shares(link, ranks):
    page, targets = link
    part = ranks[page] / len(targets)
    return [(target, part) for target in targets]


def broadcasting(pages, received_from):
    """PageRank with the ranks in the driver. received_from(ranks) is one round's job."""
    count = len(pages)
    ranks = {page: 1 / count for page, _ in pages}
    for _ in range(ROUNDS):
        received = dict(received_from(ranks))
        ranks = {page: 0.15 / count + 0.85 * received.get(page, 0) for page in ranks}
    return list(ranks.items())


def broadcast_pagerank(pages):
    def one_round(ranks):
        return mapreduce(lambda link: shares(link, ranks), add, 0, pages, combiner=add)

    return broadcasting(pages, one_round)


def digest(pairs):
    """Something that is equal for equal results, in any order, with lists read as tuples."""

    def frozen(thing):
        if isinstance(thing, list | tuple):
            return tuple(map(frozen, thing))
        return f"{thing:.4g}" if isinstance(thing, float) else thing

    return hash(frozenset(Counter(map(frozen, pairs)).items()))
