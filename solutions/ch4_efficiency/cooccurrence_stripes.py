"""Count the same pairs of words, sending a whole row at a time.

The counts are those of `cooccurrence_pairs`. Return a list of (a, {b: count}),
in any order. Such a dict is called a stripe. No count is 0 and no stripe is
empty: leave out a word that only occurs in one-word lines. The line "a a" has
two words, and gives ("a", {"a": 2}).

Budget: the mapper emits at most one pair per word position of a line.

>>> stripes = dict(cooccurrence_stripes([("t", "la di la"), ("t", "solo")]))
>>> stripes == {"la": {"di": 2, "la": 2}, "di": {"la": 2}}
True
"""

from collections import Counter

from mapreduce_fp import group_step, map_step, pipeline


def stripes(line):
    _title, text = line
    words = text.split()
    for position, word in enumerate(words):
        if others := words[:position] + words[position + 1 :]:
            yield word, Counter(others)


def add_stripes(word, rows):
    total = Counter()
    for row in rows:
        total.update(row)
    return [(word, dict(total))]


def cooccurrence_stripes(lines: list[tuple[str, str]]) -> list[tuple[str, dict[str, int]]]:
    return pipeline(map_step(stripes), group_step(add_stripes))(lines)
