"""Time contenders side by side, and print Markdown tables."""

import gc
import os
import platform
import time
from contextlib import contextmanager


def race(contenders, rounds=3, same=lambda result: result):
    """Give each contender's best time in seconds, and check that their results agree.

    The contenders take turns, so that a slow moment of the machine falls on all of them.
    Only a digest of a result is kept, since a large one would slow the next contender down.
    """
    best, digests = {}, {}
    for _ in range(rounds):
        for name, contender in contenders.items():
            gc.collect()
            start = time.perf_counter()
            result = contender()
            best[name] = min(best.get(name, float("inf")), time.perf_counter() - start)
            if name not in digests:
                digests[name] = hash(repr(same(result)))
            del result
    assert len(set(digests.values())) == 1, f"The results differ: {digests}"
    return best


def row(*cells):
    text = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(text) + " |", flush=True)


def header(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def machine():
    return f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}"


@contextmanager
def dask_client(workers=2):
    """A warm cluster of single-threaded worker processes, on loopback, with no dashboard."""
    from mapreduce_fp.backends.cluster import connect

    with connect(None, workers) as client:
        yield client
