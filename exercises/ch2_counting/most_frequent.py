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


def most_frequent(counts: list[tuple[str, int]]) -> list[tuple[str, int]]:
    raise NotImplementedError  # Replace this line with your answer.
