"""Chapter 6: graphs and learning."""

from itertools import pairwise
from statistics import fmean, linear_regression

from mapreduce_fp.course import Exercise, budget, in_library
from mapreduce_fp.course.specs import st
from mapreduce_fp.course.specs.common import Pairs, has_repeats, rows


def similar_users(threshold: float, reviews: Pairs) -> Pairs:
    seen = {user: {place for who, place in reviews if who == user} for user in dict(reviews)}
    scores = [
        ((u, v), len(seen[u] & seen[v]) / len(seen[u] | seen[v]))
        for u in seen
        for v in seen
        if u < v
    ]
    return [pair for pair in scores if pair[1] >= threshold]


def shortest_paths(source: str, edges: Pairs) -> Pairs:
    queue, hops = [source], {source: 0}
    for node in queue:
        for start, end in edges:
            if start == node and end not in hops:
                hops[end] = hops[node] + 1
                queue.append(end)
    return list(hops.items())


def pagerank(rounds: int, links: Pairs) -> Pairs:
    ranks = {page: 1 / len(links) for page, _targets in links}
    for _ in range(rounds):
        ranks = {
            page: 0.15 / len(links)
            + sum(0.85 * ranks[p] / len(to) for p, to in links if page in to)
            for page in ranks
        }
    return list(ranks.items())


def nearest(centres: Pairs, x: int, y: int) -> list[int]:
    """The indexes of all the centres that no other centre beats."""
    squares = [(cx - x) * (cx - x) + (cy - y) * (cy - y) for cx, cy in centres]
    return [index for index, square in enumerate(squares) if all(square <= s for s in squares)]


def kmeans_step(centres: Pairs, points: Pairs) -> Pairs:
    clusters: dict[int, Pairs] = {}
    for _id, point in points:
        clusters.setdefault(nearest(centres, *point)[0], []).append(point)
    return [(i, tuple(map(fmean, zip(*own, strict=True)))) for i, own in clusters.items()]


def fit_lines(points: Pairs) -> Pairs:
    def columns(series: str) -> list[tuple[int, ...]]:
        return list(zip(*[point for name, point in points if name == series], strict=True))

    fitted = [series for series in dict(points) if len(set(columns(series)[0])) > 1]
    return [(series, tuple(linear_regression(*columns(series)))) for series in fitted]


def closed_web(pages: list[list[int]]) -> Pairs:
    """Name the pages, and wrap each link round to a page that exists."""
    names = "cadbe"[: len(pages)]
    return [
        (name, list(dict.fromkeys(names[n % len(names)] for n in targets)))
        for name, targets in zip(names, pages, strict=True)
    ]


NODES = ["a", "b", "c", "d", "ee"]
NUMBERS = [0, 1, 2, -1, 3, -2, 5]
PLACES = [(x, y) for x in NUMBERS for y in NUMBERS]
PRIVATE_REVIEWS = [(f"user{n}", f"business{n}") for n in range(200)]

EXERCISES = [
    Exercise(
        oracle=similar_users,
        claim="Each similar couple (u, v), with u < v, is paired with its Jaccard index.",
        corners={
            "A repeated review counts once.": lambda threshold, reviews: has_repeats(reviews),
            "An index equal to the threshold is enough.": lambda threshold, reviews: (
                threshold in dict(similar_users(threshold, reviews)).values()
            ),
        },
        inputs=lambda: st.tuples(
            st.sampled_from([0.1, 0.5, 1.0, 1 / 3, 0.25, 0.6]),
            rows(["u", "v", "w", "Z"], ["a", "b", "c", "u"], most=10),
        ),
        example=(
            0.3,
            [
                *[("di", "zoo"), ("bo", "pub"), ("bo", "pub"), ("ann", "pub"), ("ann", "deli")],
                *[("cy", "deli"), ("bo", "deli"), ("cy", "gym"), ("bo", "bar"), ("di", "gym")],
            ],
        ),
        always=[
            (0.5, []),
            (0.1, [("v", "a"), ("u", "a")]),
            (0.1, [("u", "a"), ("u", "a"), ("v", "a")]),
            (0.5, [("u", "a"), ("u", "b"), ("v", "a")]),
            (0.28, [("u", f"b{n}") for n in range(25)] + [("v", f"b{n}") for n in range(7)]),
        ],
        rules=[
            in_library(),
            budget(
                "Budget: at most 2,000 pairs are shuffled, and no key gets more than 10.",
                lambda shuffles: (
                    sum(shuffle.shuffled for shuffle in shuffles) <= 2000
                    and all(shuffle.largest <= 10 for shuffle in shuffles)
                ),
                on=(0.5, PRIVATE_REVIEWS),
            ),
        ],
        hints=[
            "Users who share no business cannot be similar, so let users meet at a business.",
            "union = u's size + v's size - shared. Have each user's size travel with the user.",
            "Group by user and emit (business, (user, size)). Group by business and emit "
            "(couple, 1) for each sorted couple. Add those up to get shared, then filter.",
        ],
        wrong={
            "wants more than the threshold": ("index >= threshold", "index > threshold"),
            "counts repeats": ("sorted(set(businesses))", "businesses"),
            "counts shared twice": ("u_size + v_size - shared", "u_size + v_size"),
            "does not order a couple": ("sorted(reviewers)", "reviewers"),
            "compares everyone": "from mapreduce_fp import group_step\n"
            "def similar_users(threshold, reviews):\n"
            "    def compare(_, users):\n"
            "        return [((u, v), len(a & b) / len(a | b))\n"
            "                for u, a in users for v, b in users if u < v]\n"
            "    users = group_step(lambda user, seen: [(0, (user, set(seen)))])(reviews)\n"
            "    return [pair for pair in group_step(compare)(users) if pair[1] >= threshold]",
        },
    ),
    Exercise(
        oracle=shortest_paths,
        claim="Each node that can be reached is paired with its fewest hops.",
        corners={"A path may be long.": lambda source, edges: len(edges) > 20},
        inputs=lambda: st.tuples(st.sampled_from(NODES[:2]), rows(NODES, NODES)),
        example=(
            "a",
            [("a", "b"), ("a", "c"), ("b", "d"), ("c", "d"), ("d", "e"), ("e", "f"), ("e", "a")],
        ),
        always=[
            ("a", []),
            ("a", [("b", "a")]),
            ("a", [("a", "a")]),
            ("a", [("a", ""), ("", "b")]),
            ("a", [("a", "b"), ("b", "a")]),
            ("a", [("a", "b"), ("b", "c"), ("a", "c"), ("c", "d")]),
            ("n0", list(pairwise(f"n{n}" for n in range(103)))[::-1]),
        ],
        rules=[in_library(loop=True)],
        hints=[
            "Start from [(source, 0)]. One round joins what you know with the edges.",
            "A node with known hops emits (node, hops), and (target, hops + 1) for each edge.",
            "Follow that with reduce_step(min, math.inf). Stop when a round finds no new node.",
        ],
        wrong={
            "stops after 20 rounds": ("while len(reached) > len(before):", "for _ in range(20):"),
            "follows edges both ways": (
                "end in edges]",
                "end in edges + [e[::-1] for e in edges]]",
            ),
            "keeps the longest way": ("min, inf, combiner=min", "max, 0"),
            "searches after the job": "from mapreduce_fp import group_step\n"
            "def shortest_paths(source, edges):\n"
            "    graph = dict(group_step(lambda node, ends: [(node, ends)])(edges))\n"
            "    found = [(source, 0)]\n"
            "    for node, hops in found:\n"
            "        new = set(graph.get(node, [])) - set(dict(found))\n"
            "        found += [(end, hops + 1) for end in new]\n"
            "    return found",
        },
    ),
    Exercise(
        oracle=pagerank,
        claim="Each page is paired with its rank after the given number of rounds.",
        corners={
            "A page that nothing links to keeps a rank, and shares it.": lambda rounds, links: any(
                all(page not in targets for _other, targets in links) for page in dict(links)
            )
        },
        inputs=lambda: st.tuples(
            st.integers(1, 3),
            st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=3), max_size=5).map(
                closed_web
            ),
        ),
        example=(2, [("a", ["b", "c"]), ("b", ["c"]), ("c", ["a", "d"]), ("d", ["a", "b", "c"])]),
        always=[
            (1, []),
            (1, [("a", ["a"])]),
            (2, [("a", ["b"]), ("b", ["b"])]),
            (120, [("a", ["b"]), ("b", ["a", "c"]), ("c", ["b"])]),
        ],
        rules=[in_library(loop=True)],
        hints=[
            "Let a record be (page, (rank, targets)), and write one round from such records "
            "to such records.",
            "A page sends a share to each target, and its list of targets to itself. That also "
            "keeps alive a page that receives nothing.",
            "Tag the two kinds of value. A group_step adds up the shares, applies the formula "
            "and puts the targets back. Run the round in a for loop.",
        ],
        wrong={
            "does not split the rank": ("rank / len(targets)", "rank"),
            "is a round short": ("range(rounds)", "range(rounds - 1)"),
            "starts from 1": ("(1 / n, targets)", "(1, targets)"),
            "loses unlinked pages": (
                "received, targets))]",
                "received, targets))] if received else []",
            ),
        },
    ),
    Exercise(
        oracle=kmeans_step,
        claim="Each centre that has points moves to their mean.",
        corners={
            "A tie goes to the centre with the lower index.": lambda centres, points: any(
                len(nearest(centres, *point)) > 1 for _id, point in points
            )
        },
        inputs=lambda: st.tuples(
            st.lists(st.sampled_from(PLACES), min_size=1, max_size=4),
            st.lists(st.sampled_from(PLACES), max_size=7).map(lambda ps: list(enumerate(ps))),
        ),
        example=([(0, 0), (9, 9)], list(enumerate([(0, 1), (8, 9), (9, 7), (1, 1), (2, 0)]))),
        always=[
            ([(0, 0)], []),
            ([(9, 9), (0, 0)], [(0, (0, 0))]),
            ([(0, 0), (0, 0)], [(0, (1, 1))]),
            ([(2, 0), (0, 0)], [(0, (1, 0))]),
            ([(3, 0), (2, 2)], [(0, (0, 0))]),
            ([(3, 3), (4, 0)], [(0, (0, 0))]),
            ([(2, 1), (2, 0)], [(0, (0, 0))]),
            ([(0, 0)], [(0, (1, 0)), (1, (1, 0)), (2, (2, 1))]),
            ([(5000, 0), (4000, 0)], [(0, (0, 0))]),
        ],
        rules=[in_library(shared=[0])],
        hints=[
            "The mapper can see the centres. It keys each point by the index of the nearest.",
            "Compare squared distances, which are exact. list.index finds the first of a tie.",
            "Emit (index, (x, y, 1)), add the tuples up, and divide as in mean_by_key.",
        ],
        wrong={
            "walks in city blocks": ("(x - cx) ** 2 + (y - cy) ** 2", "abs(x - cx) + abs(y - cy)"),
            "rounds down": ("(x / n, y / n)", "(x // n, y // n)"),
            "gives a tie to the last": (
                "distances.index(min(distances))",
                "len(centres) - 1 - distances[::-1].index(min(distances))",
            ),
        },
    ),
    Exercise(
        oracle=fit_lines,
        claim="Each series is paired with its least-squares slope and intercept.",
        corners={
            "A series with a single distinct x is left out.": lambda points: (
                len(fit_lines(points)) < len(dict(points))
            )
        },
        inputs=lambda: st.tuples(rows(["a", "b"], PLACES)),
        example=([("a", (0, 1)), ("b", (1, 4)), ("b", (3, 0)), ("a", (2, 5)), ("a", (3, 4))],),
        always=[
            ([],),
            ([("a", (1, 1))],),
            ([("a", (1, 1)), ("a", (1, 2))],),
            ([("a", (0, 0)), ("a", (1, 0))],),
            ([("a", (0, 0)), ("a", (0, 0)), ("a", (1, 2)), ("a", (2, 1))],),
        ],
        hints=[
            "The formulas need only five sums per series, however many points there are.",
            "Emit (series, (1, x, y, x * x, x * y)), and add the tuples item by item.",
            "n * Sxx - Sx * Sx is 0 exactly when all the x are equal. Skip such a series.",
        ],
        wrong={
            "divides by zero": (
                "if spread := n * sxx - sx * sx:",
                "spread = n * sxx - sx * sx\n    if n > 1:",
            ),
            "swaps x and y": ("series, (x, y) = point", "series, (y, x) = point"),
            "rounds down": ("sy) / spread", "sy) // spread"),
            "drops flat lines": (
                "if spread := n * sxx - sx * sx:",
                "if (spread := n * sxx - sx * sx) and sxy:",
            ),
        },
    ),
]
