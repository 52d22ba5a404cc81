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

from mapreduce_fp import group_step, map_step, pipeline, reduce_step


def document_frequency(lines: list[tuple[str, str]]) -> list[tuple[str, int]]:
    raise NotImplementedError  # Replace this line with your answer.
