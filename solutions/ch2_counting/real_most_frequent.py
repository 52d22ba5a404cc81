"""Find the most frequent word of a text.

`lines` is a list of (title, text). Return a list that holds the one winning
(word, count), or [] if there are no words. A tie goes to the smallest word.

Budget: at least two shuffles, one to count and one to compare. Pairs come out
of a job and pairs go in, so jobs nest. You may import your earlier answers:
`from word_count import word_count`.

>>> from mapreduce_fp.songs import all_songs
>>> real_most_frequent(all_songs)
[('i', 4)]
"""

from operator import add

from mapreduce_fp import mapreduce


def words(line):
    _title, text = line
    return [(word, 1) for word in text.split()]


def better(pair, best):
    return pair if best is None else min(pair, best, key=lambda p: (-p[1], p[0]))


def real_most_frequent(lines: list[tuple[str, str]]) -> list[tuple[str, int]]:
    counts = mapreduce(words, add, 0, lines)
    winners = mapreduce(lambda pair: [("best", pair)], better, None, counts)
    return [pair for _key, pair in winners]
