"""MapReduce in plain Python, sharing nothing with the library, and some tiny jobs."""

import copy


def plain_groups(pairs):
    groups = []
    for key, value in pairs:
        for known, values in groups:
            if known == key:
                values.append(value)
                break
        else:
            groups.append((key, [value]))
    return groups


def plain_fold(reducer, base_case, values):
    if not values:
        return copy.deepcopy(base_case)
    return reducer(values[0], plain_fold(reducer, base_case, values[1:]))


def plain_mapreduce(mapper, reducer, base_case, data):
    pairs = [pair for record in data for pair in mapper(record)]
    return [(key, plain_fold(reducer, base_case, values)) for key, values in plain_groups(pairs)]


def same(pair):
    return [pair]


def A(*values):
    return [("a", value) for value in values]


def words(pair):
    return [(word, 1) for word in pair[1].split()]
