"""Build a search engine's index: where does each word occur?

`lines` is a list of (title, text), and titles repeat. Return a list of
(word, titles), in any order. `titles` is a sorted list of the distinct titles
that the word occurs under.

>>> sorted(inverted_index([("b", "to be"), ("a", "to do"), ("b", "to")]))
[('be', ['b']), ('do', ['a']), ('to', ['a', 'b'])]
"""

from mapreduce_fp import group_step, map_step, pipeline


def postings(line):
    title, text = line
    return [(word, title) for word in text.split()]


def entry(word, titles):
    return [(word, sorted(set(titles)))]


def inverted_index(lines: list[tuple[str, str]]) -> list[tuple[str, list[str]]]:
    return pipeline(map_step(postings), group_step(entry))(lines)
