"""Count words again, sending fewer pairs.

`lines` is a list of (title, text). Return a list of (word, count), in any
order, as `word_count` does.

Budget: the mapper emits at most one pair per distinct word of a line. Pairs are
counted as they leave the mapper, so a combiner does not help here.

>>> sorted(precounted_word_count([("t", "yeah yeah yeah"), ("t", "oh yeah")]))
[('oh', 1), ('yeah', 4)]
"""

from collections import Counter
from operator import add

from mapreduce_fp import mapreduce


def counted_words(line):
    _title, text = line
    return Counter(text.split()).items()


def precounted_word_count(lines: list[tuple[str, str]]) -> list[tuple[str, int]]:
    return mapreduce(counted_words, add, 0, lines)
