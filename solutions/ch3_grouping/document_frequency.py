"""Count the documents that each word occurs in.

`lines` is a list of (title, text). Lines with the same title are one document,
even when they are far apart. Return a list of (word, number of distinct titles
it occurs under), in any order.

Budget: at least two shuffles, one to remove the repeats and one to count. Use no
sets: do not gather a word's titles in a `set`, or in a dict or list instead. The
grader does not check that, but a common word's titles could outgrow a machine.

>>> lines = [("a", "words words"), ("b", "some words"), ("a", "words")]
>>> sorted(document_frequency(lines))
[('some', 1), ('words', 2)]
"""

from operator import add

from mapreduce_fp import group_step, map_step, pipeline, reduce_step


def sightings(line):
    title, text = line
    return [((title, word), 1) for word in text.split()]


def once_per_document(key, ones):
    _title, word = key
    return [(word, 1)]


def document_frequency(lines: list[tuple[str, str]]) -> list[tuple[str, int]]:
    return pipeline(map_step(sightings), group_step(once_per_document), reduce_step(add, 0))(lines)
