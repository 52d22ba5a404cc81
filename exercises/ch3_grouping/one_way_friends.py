"""Find the friendships that are not returned.

Edges are (person, friend), and may repeat. Return a list, in any order, of each
distinct edge whose reverse, (friend, person), is absent. An edge (a, a) is its
own reverse, so it is never in the result.

>>> one_way_friends([("ann", "bo"), ("bo", "ann"), ("cy", "ann"), ("cy", "ann")])
[('cy', 'ann')]
"""

from mapreduce_fp import group_step, map_step, pipeline


def one_way_friends(edges: list[tuple[str, str]]) -> list[tuple[str, str]]:
    raise NotImplementedError  # Replace this line with your answer.
