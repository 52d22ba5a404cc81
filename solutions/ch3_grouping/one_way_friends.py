"""Find the friendships that are not returned.

Edges are (person, friend), and may repeat. Return a list, in any order, of each
distinct edge whose reverse, (friend, person), is absent. An edge (a, a) is its
own reverse, so it is never in the result.

>>> one_way_friends([("ann", "bo"), ("bo", "ann"), ("cy", "ann"), ("cy", "ann")])
[('cy', 'ann')]
"""

from mapreduce_fp import group_step, map_step, pipeline


def by_couple(edge):
    return [(tuple(sorted(edge)), edge)]


def unreturned(couple, edges):
    person, friend = edges[0]
    return [] if (friend, person) in edges else [(person, friend)]


def one_way_friends(edges: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return pipeline(map_step(by_couple), group_step(unreturned))(edges)
