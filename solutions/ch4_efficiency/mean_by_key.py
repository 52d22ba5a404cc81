"""Average the readings of each key.

`readings` is a list of (key, number). Return a list of (key, mean), in any order.

Budget: pass a combiner, so that each chunk of the input sends at most one pair
per key to the shuffle. Take care: a mean of means is not the mean.

>>> sorted(mean_by_key([("oslo", 1), ("rome", 20), ("oslo", 2), ("oslo", 6)]))
[('oslo', 3.0), ('rome', 20.0)]
"""

from mapreduce_fp import mapreduce


def tally(reading):
    key, number = reading
    return [(key, (number, 1))]


def add_tallies(a, b):
    return (a[0] + b[0], a[1] + b[1])


def mean_by_key(readings: list[tuple[str, float]]) -> list[tuple[str, float]]:
    tallies = mapreduce(tally, add_tallies, (0, 0), readings, combiner=add_tallies)
    return [(key, total / count) for key, (total, count) in tallies]
