"""Find the users who review the same businesses.

`reviews` is a list of (user, business), and reviews may repeat. The Jaccard
index of two users is `shared / union`: the number of distinct businesses that
both reviewed, over the number that either did. Return a list of ((u, v), index),
in any order, for users u < v with `shared / union >= threshold`. The threshold
is above 0.

Note that union = size_u + size_v - shared, where a size is a user's number of
distinct businesses. A value can carry a size along, as in (user, size).

Budget: never compare everyone with everyone. It is measured on one input only,
200 users who each review one business of their own. There, all your shuffles
together move at most 2,000 key-value pairs, and no bucket holds more than 10.

>>> reviews = [("ann", "deli"), ("ann", "pub"), ("bo", "pub"), ("cy", "gym")]
>>> similar_users(0.5, reviews)
[(('ann', 'bo'), 0.5)]
"""

from mapreduce_fp import group_step, map_step, pipeline, reduce_step


def similar_users(
    threshold: float, reviews: list[tuple[str, str]]
) -> list[tuple[tuple[str, str], float]]:
    raise NotImplementedError  # Replace this line with your answer.
