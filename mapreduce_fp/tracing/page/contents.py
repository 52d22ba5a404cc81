"""What the page says about a run, as data that JSON can hold."""

from collections.abc import Iterator
from itertools import product
from pathlib import PurePath

from ...common.text import counted, printable
from ..attempts import clock
from ..cost import Cost
from ..lanes import worker_names
from ..notes import CALLER, NamedRound, RoundNote, RunNote, StepNote, TaskNote
from ..stages import Stage, stages_of, warnings
from .index import Index, index_of, readers_of
from .packing import Json
from .tables import key_writer, tables
from .timeline import task_history, timeline_of

_LETTERS_FOR_KEYS = 1_000_000  # For the text of keys, their values and their results.
_SMALLEST_SHARE = 1 / 200  # Of those letters, for one round.
_MOST_HALVINGS = 12
_SHARES_WITH_RECORDS = (1, 1 / 3, 1 / 20)  # Of the keys that are kept, the largest first.
_FIRST_ROUNDS, _LAST_ROUNDS = 80, 20


def versions(recording: RunNote, cost: Cost) -> Iterator[Json]:
    """Give the page's contents in full, then with less and less, until a version fits."""
    named = list(recording.named_rounds())
    hidden = max(0, len(named) - _FIRST_ROUNDS - _LAST_ROUNDS)
    del named[_FIRST_ROUNDS : _FIRST_ROUNDS + hidden]
    names = worker_names(recording.rounds)
    whole = {
        "name": recording.name,
        "summary": _summary(recording),
        "result": recording.result,
        "failure": _failure(recording, named),
        "cost": _figures(cost),
        "hidden_rounds": hidden,
    }
    indexes = [index_of(round) for _, round in named]
    rounds = [_round(each, index, names) for each, index in zip(named, indexes)]
    all_keys = sum(len(index.entry_of) for index in indexes) or 1
    shares = [max(len(index.entry_of) / all_keys, _SMALLEST_SHARE) for index in indexes]
    writers = list(map(key_writer, indexes))
    for halvings, with_records in product(range(_MOST_HALVINGS), _SHARES_WITH_RECORDS):
        letters = _LETTERS_FOR_KEYS / 2**halvings
        yield whole | {
            "rounds": [
                round | tables(index, written, letters * share, with_records)
                for round, index, written, share in zip(rounds, indexes, writers, shares)
            ]
        }


def _summary(recording: RunNote) -> str:
    if not recording.rounds:
        return "ran no job"
    jobs = counted(len(recording.jobs), "job")
    if simulated := max(round.simulated_workers for round in recording.rounds):
        return f"{jobs} on {counted(simulated, 'simulated worker')}"
    workers = len(worker_names(recording.rounds)) - 1
    return f"{jobs} on {counted(workers, 'worker')}" if workers else f"{jobs}, run serially"


def _figures(cost: Cost) -> list[tuple[str, str]]:
    figures = [
        ("shuffle" if cost.shuffles == 1 else "shuffles", f"{cost.shuffles:,}"),
        ("pairs shuffled", f"{cost.pairs_shuffled:,}"),
        ("bytes shuffled", f"{cost.bytes_shuffled:,}"),
        ("largest bucket", f"{cost.largest_bucket:,}"),
    ]
    if cost.finish_time is not None:
        figures.append(("virtual seconds", clock(cost.finish_time)))
    return figures


def _failure(recording: RunNote, named: list[NamedRound]) -> Json | None:
    """Say where the run failed. The step that failed knows more than the error does."""
    failure, heading, culprit_is, in_round = recording.failure, "The run failed", "", None
    if failure is None:
        return None
    place = failure.place
    if named and (note := _failed_step(named[-1].round)):
        assert note.failure is not None
        if note.failure.message == failure.message:  # If not, the user's code caught that one.
            label, round = named[-1]
            in_round, place = len(named) - 1, note.failure.place or place
            failure = failure._replace(culprit=note.failure.culprit)
            culprit_is = "Record" if note.step == "map" else "Key"
            heading = f"{label} failed {_where(round, note)}"
    return {
        "heading": heading,
        "round": in_round,
        "message": failure.message,
        "notes": failure.notes,
        "culprit": failure.culprit,
        "culprit_is": culprit_is,
        "code": place and place.code,
        "place": place and printable(f"{PurePath(place.file).name}, line {place.line}"),
    }


def _failed_step(round: RoundNote) -> StepNote | None:
    """An error passes through the later steps too, so find the first that it reached."""
    maps = sorted(round.named("map"), key=lambda note: note.position)
    later = round.named("sort_into_buckets", "merge", "groupreduce", "group")
    return next((note for note in maps + later if note.failure), None)


def _where(round: RoundNote, failed: StepNote) -> str:
    if failed.step in ("sort_into_buckets", "merge"):
        return "in the shuffle"
    if failed.step != "map":
        return f"in the reducer {failed.function}"
    if not (failed.failure and failed.failure.culprit):
        return "while reading its records"
    notes = [note for note in round.named("map") if note.position == failed.position]
    number = sum(note.taken for note in notes[: notes.index(failed) + 1])
    return f"at record {number:,}, in the mapper {failed.function}"


def _round(named: NamedRound, index: Index, names: dict[str, str]) -> Json:
    label, round = named
    stages = list(stages_of(round))
    maps = [stage for stage in stages if stage.step == "map"]
    shuffle = next((stage for stage in stages if stage.step == "sort_into_buckets"), None)
    reduce = next((stage for stage in stages if stage.step in ("groupreduce", "group")), None)
    shuffled = shuffle.pairs_shuffled if shuffle else 0
    map_tasks = [_map_task(task) for task in round.side("map")]
    reduce_tasks = [_reduce_task(task) for task in round.side("reduce")] if reduce else []
    if shuffle and round.is_sort_by_hand:
        counts = {"buckets": shuffle.buckets, "pairs": shuffled}
        reduce_tasks = [{"name": "Buckets", "worker": CALLER, "failed": False} | counts]
    failed = _failed_step(round)
    mapper = ", then ".join(stage.function for stage in maps)
    return {
        "label": label,
        "functions": " → ".join(stage.function for stage in [*maps, reduce] if stage) or "no step",
        "mapper": mapper,
        "combiner": shuffle.function if shuffle else "",
        "shuffles": bool(shuffle and not shuffle.error),
        "reducer": reduce and _reducer(reduce),
        "counts": {
            "records": sum(task["records"] for task in map_tasks),
            "pairs": sum(task["pairs"] for task in map_tasks),
            "shuffled": shuffled,
            "buckets": sum(task["buckets"] for task in reduce_tasks),
            "results": reduce.pairs_emitted if reduce else 0,
        },
        "remarks": list(warnings(shuffle)) if shuffle else [],
        "error": failed and failed.failure and failed.failure.message,
        "map_tasks": _introduced(map_tasks, "map", round, names),
        "reduce_tasks": _introduced(reduce_tasks, "reduce", round, names),
        "traffic": [(*ends, pairs) for ends, pairs in index.traffic.items()],
        "timeline": timeline_of(round, names),
    }


def _reducer(stage: Stage) -> Json:
    return {"name": stage.function, "detail": stage.detail, "folds": stage.step == "groupreduce"}


def _map_task(task: TaskNote) -> Json:
    maps, sorts = task.named("map"), task.named("sort_into_buckets")
    last = max((note.position for note in maps), default=0)
    records = sum(note.taken for note in readers_of(task))
    return {
        "worker": task.worker,
        "records": records,
        "pairs": sum(note.given for note in maps if note.position == last) if maps else records,
        "sent": sum(note.given for note in sorts),
        "failed": any(note.failure for note in task.steps),
    }


def _reduce_task(task: TaskNote) -> Json:
    notes = task.named("groupreduce", "group")
    return {
        "worker": task.worker,
        "buckets": sum(note.taken for note in notes),
        "pairs": sum(note.given for note in notes),
        "failed": any(note.failure for note in task.steps),
    }


def _introduced(
    tasks: list[Json], side: str, round: RoundNote, names: dict[str, str]
) -> list[Json]:
    """Give each task its name, its worker's plain name and anything that befell it."""
    introduced = []
    for place, task in enumerate(tasks):
        worker, remark = task_history(round, side, place) or (names.get(task["worker"], ""), "")
        name = f"{side.title()} task {place + 1}"
        where = "in the caller" if worker == CALLER else worker and f"on {worker}"
        introduced.append(
            {"name": name} | task | {"place": place, "worker": where, "remark": remark}
        )
    return introduced
