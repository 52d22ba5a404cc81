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

from mapreduce_fp import mapreduce


def real_most_frequent(lines: list[tuple[str, str]]) -> list[tuple[str, int]]:
    raise NotImplementedError  # Replace this line with your answer.
