"""Count the vowels.

`lines` is a list of (title, text). The vowels are the characters aeiouAEIOU.
Return a list of (vowel, count) over all the texts, in any order, with each
vowel in lower case. Leave out a vowel that never occurs.

>>> sorted(vowel_count([("help", "I need somebody"), ("help", "Oh my")]))
[('e', 3), ('i', 1), ('o', 3)]
"""

from operator import add

from mapreduce_fp import mapreduce


def vowels(line):
    _title, text = line
    return [(letter.lower(), 1) for letter in text if letter in "aeiouAEIOU"]


def vowel_count(lines: list[tuple[str, str]]) -> list[tuple[str, int]]:
    return mapreduce(vowels, add, 0, lines)
