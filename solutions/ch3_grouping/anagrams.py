"""Group the words that are made of the same letters.

`lines` is a list of (title, text). Return a list of (letters, words), in any
order. `letters` is a word's characters, sorted, as one string, with their case
kept. `words` is the sorted list of the distinct words that have those letters.
Leave out a group with fewer than two distinct words.

>>> anagrams([("t", "tea for two"), ("t", "eat for tea")])
[('aet', ['eat', 'tea'])]
"""

from mapreduce_fp import group_step, map_step, pipeline


def by_letters(line):
    _title, text = line
    return [("".join(sorted(word)), word) for word in text.split()]


def family(letters, words):
    distinct = sorted(set(words))
    return [(letters, distinct)] if len(distinct) >= 2 else []


def anagrams(lines: list[tuple[str, str]]) -> list[tuple[str, list[str]]]:
    return pipeline(map_step(by_letters), group_step(family))(lines)
