"""Let a worker process keep a task's large output, as it is, for the next task that needs it.

Pickling a value and unpickling it take about as long as mapping and sorting it. So a large output
stays on the worker's shelf, and the caller gets only a label. All of this runs on a worker.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from ...common.errors import MapReduceError
from ..pickling import Sealed, sealed
from ..rounds import MANY, Piece
from ..tasks import Outcome, run_sealed


@dataclass(frozen=True)
class Label:
    """Says where an output is kept."""

    worker: int
    number: int


_SHELF: dict[Label, Any] = {}
_NUMBERS = count()


def run_beside_the_shelf(
    work: Sealed, inputs: Sequence[Sealed | Label], may_run_again: bool, worker: int
) -> Outcome:
    """Run a task on the worker that holds every input that comes as a label."""
    found = [_taken(each, may_run_again) if isinstance(each, Label) else each for each in inputs]
    return run_sealed(work, *found, pack=partial(_shelved_or_sealed, worker))


def clear_the_shelf(but_for: Collection[Label] = ()) -> None:
    for label in _SHELF.keys() - but_for:
        del _SHELF[label]


def _taken(label: Label, leave_a_copy: bool) -> Any:
    """A task may change its input, so one that may run again needs it saved as it was."""
    output = _SHELF[label]
    if leave_a_copy:
        with suppress(MapReduceError):  # That is only a fault if it does run again.
            _SHELF[label] = sealed(output)
    return output


def _shelved_or_sealed(worker: int, outputs: Sequence[Any]) -> list[Label | Sealed]:
    """Keep one output at most, since two might share an object that their tasks then change.

    Of a split task's pieces, worker 0 keeps that of partition 0, worker 1 the next, and so on.
    """
    is_split = len(outputs) > 1
    own_place = worker if is_split else 0
    return [
        _shelved(worker, output) if place == own_place and _is_large(output) else sealed(output)
        for place, output in enumerate(outputs)
    ]


def _shelved(worker: int, output: Any) -> Label:
    label = Label(worker, next(_NUMBERS))
    _SHELF[label] = output
    return label


def _is_large(output: Piece | list[Any]) -> bool:
    """Small outputs are always pickled, so a first try shows whether a job's values can be."""
    return (sum(output.sizes()) if isinstance(output, Piece) else len(output)) > MANY
