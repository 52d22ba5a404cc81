"""A trace as plain data, and how the notes from many chunks add up to it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

MOST_ROWS = 40


class Cell(NamedTuple):
    """A value as it looked at the time, and the key that it belongs to, if any."""

    text: str
    key: tuple[Any, ...] = ()  # A stand-in for the key, alone in a tuple, as None is a key too.


class Row(NamedTuple):
    """A record or key, the values that it had, and what came of it."""

    source: Cell
    values: tuple[str, ...] = ()
    value_count: int = 0
    results: tuple[Cell, ...] = ()
    result_count: int = 0
    folded: str = ""
    failed: bool = False


class Stage(NamedTuple):
    """One step of one job: exact counts, and a sample of rows."""

    step: str  # "map", "sort_into_buckets", "groupreduce" or "group".
    function: str  # The name of its mapper, combiner or reducer.
    detail: str  # Its base case, or what it orders by.
    records_in: int  # Records for a map, pairs for a shuffle, buckets for a reduce.
    pairs_emitted: int
    pairs_shuffled: int
    buckets: int
    largest_bucket: int
    largest_key: str
    rows: tuple[Row, ...]
    error: str


class Busy(NamedTuple):
    """A stretch of time, in seconds, that a worker spent on a chunk or the caller on a round."""

    worker: str
    task: str  # "map", "reduce" or "round".
    start: float
    end: float


@dataclass
class Note:
    """What one step did with one chunk. It is filled in as the step runs."""

    step: str
    function: str = ""
    detail: str = ""
    position: int = 0
    taken: int = 0
    given: int = 0
    buckets: int = 0
    largest: tuple[int, str] = (0, "")
    rows: list[Row] = field(default_factory=list)
    error: str = ""
    on_map_side: bool = False


class Begin(NamedTuple):
    """A round or a chunk begins. A Busy ends it."""

    task: str


def assemble(events: list[Any]) -> tuple[tuple[Stage, ...], tuple[Busy, ...]]:
    """Add up each round's notes into stages. A run has lanes only if workers took part."""
    stages: list[Stage] = []
    tasks: list[str] = []
    rounds: list[list[Note]] = []  # More than one if a job's data starts jobs of its own.
    for event in events:
        match event:
            case Begin(task):
                tasks.append(task)
                if task == "round":
                    rounds.append([])
            case Busy():
                if tasks.pop() == "round":
                    stages += _stages(rounds.pop())
            case Note() if rounds:
                event.on_map_side = tasks[-1] == "map"
                rounds[-1].append(event)
            case Note():
                stages += _stages([event])
    lanes = tuple(event for event in events if isinstance(event, Busy))
    return tuple(stages), lanes if any(busy.task != "round" for busy in lanes) else ()


def _stages(notes: list[Note]) -> Iterator[Stage]:
    by_stage = defaultdict(list)
    for note in notes:
        order = {"map": 0, "sort_into_buckets": 1}.get(note.step, 2)
        by_stage[order, note.position].append(note)
    for _, alike in sorted(by_stage.items()):
        stage = _shuffle(alike) if alike[0].step == "sort_into_buckets" else _added(alike)
        yield stage
        if stage.error:
            return


def _added(notes: list[Note]) -> Stage:
    rows = [row for note in notes for row in note.rows]
    largest = max((note.largest for note in notes), key=lambda size_and_key: size_and_key[0])
    return Stage(
        notes[0].step,
        notes[0].function,
        notes[0].detail,
        records_in=sum(note.taken for note in notes),
        pairs_emitted=sum(note.given for note in notes),
        pairs_shuffled=0,
        buckets=sum(note.buckets for note in notes),
        largest_bucket=largest[0],
        largest_key=largest[1],
        rows=tuple(row for n, row in enumerate(rows) if n < MOST_ROWS or row.failed),
        error=next((note.error for note in notes if note.error), ""),
    )


def _shuffle(notes: list[Note]) -> Stage:
    """Workers sort their own chunks first, so the last sort sees those pairs a second time."""
    early = [note for note in notes if note.on_map_side]
    last = _added([note for note in notes if not note.on_map_side] or early)
    sent = sum(note.given for note in early)
    pairs = sum(note.taken for note in notes) - (sent if len(early) < len(notes) else 0)
    if error := next((note.error for note in notes if note.error), ""):
        return _added([Note(last.step, last.function, error=error)])
    shuffled = max(sent, last.pairs_emitted)
    return last._replace(records_in=pairs, pairs_emitted=0, pairs_shuffled=shuffled)
