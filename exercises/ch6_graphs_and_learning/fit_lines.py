"""Fit a straight line to each series of points, by least squares.

`points` is a list of (series, (x, y)), with integer x and y; points may repeat.
If a series has n points, and Sx, Sy, Sxx and Sxy are its sums of x, y, x * x
and x * y, then

    slope     = (n * Sxy - Sx * Sy) / (n * Sxx - Sx * Sx)
    intercept = (Sy - slope * Sx) / n

Return a list of (series, (slope, intercept)), in any order. Leave out a series
with fewer than two distinct x.

>>> fit_lines([("up", (0, 1)), ("up", (2, 5)), ("wall", (3, 0)), ("wall", (3, 9))])
[('up', (2.0, 1.0))]
"""

from mapreduce_fp import map_step, pipeline, reduce_step


def fit_lines(points: list[tuple[str, tuple[int, int]]]) -> list[tuple[str, tuple[float, float]]]:
    raise NotImplementedError  # Replace this line with your answer.
