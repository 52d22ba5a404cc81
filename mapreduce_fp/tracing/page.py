"""Draw stages as HTML. Jinja escapes every value, so keys and records stay text."""

from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from toolz import groupby

from . import picture
from .stages import Busy, Cell, Stage

_MOST_BARS = 2000
_TEMPLATES = Environment(
    loader=PackageLoader("mapreduce_fp.tracing"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, stages: Sequence[Stage], lanes: Sequence[Busy], ending: str) -> str:
    numbers: dict[Any, int] = {}

    def number(cell: Cell) -> int:
        """Equal keys get one number, and so one colour."""
        return numbers.setdefault(cell.key, len(numbers))

    start = min((busy.start for busy in lanes), default=0.0)
    return _TEMPLATES.get_template(template).render(
        stages=picture.shown(stages),
        ending=ending,
        picture=picture,
        number=number,
        lanes=groupby(lambda busy: busy.worker, lanes[:_MOST_BARS]),
        hidden_bars=max(0, len(lanes) - _MOST_BARS),
        start=start,
        seconds=max([1e-6, *(busy.end - start for busy in lanes)]),
    )
