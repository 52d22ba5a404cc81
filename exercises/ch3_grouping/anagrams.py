"""Group the words that are made of the same letters.

`lines` is a list of (title, text). Return a list of (letters, words), in any
order. `letters` is a word's characters, sorted, as one string, with their case
kept. `words` is the sorted list of the distinct words that have those letters.
Leave out a group with fewer than two distinct words.

>>> anagrams([("t", "tea for two"), ("t", "eat for tea")])
[('aet', ['eat', 'tea'])]
"""

from mapreduce_fp import group_step, map_step, pipeline


def anagrams(lines: list[tuple[str, str]]) -> list[tuple[str, list[str]]]:
    raise NotImplementedError  # Replace this line with your answer.
