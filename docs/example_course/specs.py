from hypothesis import strategies as st

from mapreduce_fp.course import Exercise, at_most, in_library


def warmest(readings):
    best_so_far = {}
    for station, (hour, degrees) in sorted(readings):  # The earliest hour comes first.
        if station not in best_so_far or degrees > best_so_far[station][1]:
            best_so_far[station] = (hour, degrees)
    return list(best_so_far.items())


def has_tie(readings):
    return any(
        station == other and degrees == top and hour != best_hour
        for station, (best_hour, top) in warmest(readings)
        for other, (hour, degrees) in readings
    )


reading = st.tuples(st.sampled_from("ab"), st.tuples(st.integers(0, 23), st.integers(-2, 2)))

EXERCISES = [
    Exercise(
        oracle=warmest,
        claim="Each station is paired with its warmest reading.",
        corners={"A tie goes to the earliest hour.": has_tie},
        inputs=st.tuples(st.lists(reading, max_size=8)),
        example=([("a", (6, 1)), ("a", (9, 4)), ("a", (12, 7)), ("b", (6, 2)), ("a", (18, 3))],),
        always=[([],), ([("a", (0, -1))],), ([("a", (9, 1)), ("a", (8, 1))],)],
        rules=[in_library(), at_most("Budget: one pair per station.", shuffled=2)],
        hints=["The readings already have the right key.", "Compare (-degrees, hour)."],
        wrong={
            "gives a tie to the latest hour": ("(-r[1], r[0])", "(-r[1], -r[0])"),
            "assumes it never freezes": ("warmer, None", "warmer, (0, 0)"),
            "has no combiner": (", combiner=warmer", ""),
        },
    ),
]
