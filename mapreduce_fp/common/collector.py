"""Let Python's cycle collector run less often, while many lasting objects are being made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_LAZY_THRESHOLDS = (20_000, 1000, 10)


def collect_lazily() -> None:
    """Keep the collector from scanning the same objects again and again. Garbage is still freed."""
    gc.set_threshold(*_LAZY_THRESHOLDS)


@contextmanager
def lazy_collector() -> Iterator[None]:
    """Collect lazily inside the block, unless the user has chosen something lazier."""
    thresholds = gc.get_threshold()
    is_eager = 0 < thresholds[0] < _LAZY_THRESHOLDS[0]
    if is_eager:
        collect_lazily()
    try:
        yield
    finally:
        if is_eager:
            gc.set_threshold(*thresholds)
