"""Average the readings of each key.

`readings` is a list of (key, number). Return a list of (key, mean), in any order.

Budget: pass a combiner, so that each chunk of the input sends at most one pair
per key to the shuffle. Take care: a mean of means is not the mean.

>>> sorted(mean_by_key([("oslo", 1), ("rome", 20), ("oslo", 2), ("oslo", 6)]))
[('oslo', 3.0), ('rome', 20.0)]
"""

from mapreduce_fp import mapreduce


def mean_by_key(readings: list[tuple[str, float]]) -> list[tuple[str, float]]:
    raise NotImplementedError  # Replace this line with your answer.
