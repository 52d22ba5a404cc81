"""Choose the keys and records that a page has room for, and write them out as text."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from heapq import nlargest
from math import ceil

from toolz import concat, groupby

from ...common.text import counted
from ...common.types import Key, Pair
from ..showing import WIDE, shown, shown_key, shown_record
from .index import Index, KeyEntry, RecordEntry
from .packing import Json, packed

MOST_KEYS = 50_000  # In one round.
_FIRST_RECORDS = 160  # These are kept whatever their keys, shared among the map tasks.
_LETTERS_PER_RECORD = 100
_PAIRS_PER_RECORD = 24
_RECORDS_PER_KEY = 6
_RECORDS_BEFORE_FAILURE = 3
_FEW_PAIRS = 150  # Up to here, each pair gets its own arrow.


def key_writer(index: Index) -> Callable[[KeyEntry], Json]:
    """Give a function that writes out a key, once for all the versions of a page."""
    return cache(lambda entry: _key(entry, _measure(index)(entry), index.folds))


def tables(
    index: Index, written: Callable[[KeyEntry], Json], letters: float, share_with_records: float
) -> Json:
    """Keep the keys with the most pairs, up to so many letters. Keep records of the largest."""
    everything = list(index.entry_of.values())
    with_buckets = [entry for entry in everything if entry.task is not None]
    largest = _as_many_as_fit(
        nlargest(MOST_KEYS, with_buckets or everything, _measure(index)), written, letters
    )
    first = _first_records(index.records, min(_FIRST_RECORDS, ceil(letters / _LETTERS_PER_RECORD)))
    keys_of = _sources(largest[: ceil(len(largest) * share_with_records)], first)

    pairs_at = {
        n: _pairs_to_show(index.records[n], keys_of[n], n in first) for n in sorted(keys_of)
    }
    emitted = {key for key, _ in concat(pairs_at.values())}
    chosen = set(largest)
    entries = [each for each in everything if each in chosen or each.key in emitted or each.failed]
    place_of = {entry.key: place for place, entry in enumerate(entries)}
    keys = [written(entry) for entry in entries]
    records = [_record(index.records[n], pairs, place_of) for n, pairs in pairs_at.items()]

    has_all = index.has_every_record and len(records) == len(index.records)
    is_total_known = bool(index.buckets) or index.has_every_record
    return packed(keys, records, shorten=not has_all) | {
        "is_small": has_all and bool(with_buckets) and sum(map(_pairs, everything)) <= _FEW_PAIRS,
        "limit": _limit(len(largest), index.buckets or len(everything), is_total_known),
    }


def _as_many_as_fit(
    entries: Iterable[KeyEntry], written: Callable[[KeyEntry], Json], letters: float
) -> list[KeyEntry]:
    kept = []
    for entry in entries:
        kept.append(entry)
        key = written(entry)
        letters -= len(key["text"]) + sum(map(len, key["values"])) + len(str(key["results"]))
        if letters < 0:
            break
    return kept


def _measure(index: Index) -> Callable[[KeyEntry], int]:
    return _pairs if index.has_every_record else _size


def _size(entry: KeyEntry) -> int:
    return entry.size


def _pairs(entry: KeyEntry) -> int:
    """If every record was kept, they tell how many pairs a key had before any combiner."""
    return max(entry.size, len(entry.sources))


def _limit(kept: int, total: int, is_total_known: bool) -> str:
    if not is_total_known:
        return "The page has only the keys of the first records."
    if kept < total:
        return f"The page keeps the {kept:,} largest of {counted(total, 'key')}."
    return ""


def _first_records(records: Sequence[RecordEntry], most: int) -> set[int]:
    """Give the places of each task's first records, and of those that led up to a failure."""
    by_task = groupby(lambda place: records[place].task, range(len(records)))
    each = most if len(records) <= most else max(1, most // len(by_task))
    firsts = list(concat(places[:each] for places in by_task.values()))[:most]
    failed = [place for place, record in enumerate(records) if record.failed]
    return {*firsts, *concat(range(max(0, n - _RECORDS_BEFORE_FAILURE), n + 1) for n in failed)}


def _sources(entries: Sequence[KeyEntry], first: Iterable[int]) -> dict[int, set[Key]]:
    """Give records to keep, each with the keys that it is kept for. One can serve many keys."""
    keys_of: dict[int, set[Key]] = {place: set() for place in first}
    for entry in reversed(entries):  # Rare keys have little choice, so they choose first.
        if entry.sources and keys_of.keys().isdisjoint(entry.sources):
            keys_of[entry.sources[0]] = set()
    for entry in entries:
        kept = [place for place in dict.fromkeys(entry.sources) if place in keys_of]
        step = ceil(len(kept) / _RECORDS_PER_KEY) or 1  # Spread them over the input.
        for place in kept[::step]:
            keys_of[place].add(entry.key)
    return keys_of


def _pairs_to_show(record: RecordEntry, keys: set[Key], is_first: bool) -> list[Pair]:
    """Give a first record's first pairs, and one pair for each key that it is kept for."""
    pairs = record.pairs[: _PAIRS_PER_RECORD if is_first else 0]
    missing = keys - {key for key, _ in pairs}
    for key, value in record.pairs:
        if key in missing:
            missing.remove(key)
            pairs.append((key, value))
    return pairs


def _record(entry: RecordEntry, pairs: list[Pair], place_of: dict[Key, int]) -> Json:
    return {
        "number": entry.number,
        "task": entry.task,
        "text": shown_record(entry.record),
        "count": len(entry.pairs),
        "pairs": [(place_of[key], shown(value)) for key, value in pairs],
        "failed": entry.failed,
    }


def _key(entry: KeyEntry, pairs: int, folds: bool) -> Json:
    results = [
        shown(each, WIDE) if folds else (shown_key(each[0]), shown(each[1], WIDE))
        for each in entry.results
    ]
    return {
        "text": shown_key(entry.key),
        "task": entry.task,
        "size": entry.size,
        "merged": pairs - entry.size,
        "values": list(map(shown, entry.values)),
        "results": results,
        "result_count": entry.result_count,
        "failed": entry.failed,
        "parts": [(task, size, *map(shown, combined)) for task, size, *combined in entry.parts],
    }
