"""Find the word with the highest count.

`counts` is a list of (word, count), as `word_count` returns: the words are
distinct and the counts positive. Return a list that holds the one winning pair,
or [] if there are no words. A tie goes to the smallest word, as `<` orders them.

Let a job do the comparing. Afterwards you may unwrap what it returns.

>>> most_frequent([("her", 1), ("i", 4), ("saw", 1)])
[('i', 4)]
>>> most_frequent([("to", 2), ("be", 2)])
[('be', 2)]
"""

from mapreduce_fp import mapreduce


def to_one_key(pair):
    return [("best", pair)]


def better(pair, best):
    return pair if best is None else min(pair, best, key=lambda p: (-p[1], p[0]))


def most_frequent(counts: list[tuple[str, int]]) -> list[tuple[str, int]]:
    return [pair for _key, pair in mapreduce(to_one_key, better, None, counts)]
