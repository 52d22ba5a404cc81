"""A text file for each student. A regrade changes only the parts about what it grades."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from toolz import groupby

from ....common.text import printable
from ....files.writing import replacing
from ..batch import FOR_THE_INSTRUCTOR, Report
from ..submissions.names import safe_name

# A verdict's other lines are indented, so nothing that an answer prints can pass for a heading.
_PART = re.compile(
    r"^\[(?P<score>[\d.]+|\?)/(?P<most>[\d.]+)\] (?P<exercise>\w+):.*(\n(?!\[).*)*", re.M
)
_NOT_GRADED = "Files that were not graded:"


def feedback(name: str, report: Report, earlier: str = "") -> str:
    """Everything that one student should be told, which the seed is no part of."""
    parts = _parts(earlier)
    for verdict, problem, _detail in report.marks:
        score = "?" if problem in FOR_THE_INSTRUCTOR else f"{verdict.score:g}"
        parts |= _parts(f"[{score}/{verdict.max_score:g}] {verdict.message}")
    heading = f"{printable(name)}: {_total(list(parts.values()))}"
    texts = [heading, *(part[0].strip() for part in parts.values()), ungraded_files(report.notes)]
    return "\n\n".join(filter(None, texts)) + "\n"


def _total(parts: Sequence[re.Match[str]]) -> str:
    marked = [part for part in parts if part["score"] != "?"]
    score = sum(float(part["score"]) for part in marked)
    most = sum(float(part["most"]) for part in parts)
    waiting = "" if len(marked) == len(parts) else " so far. Your instructor will mark what shows ?"
    return f"{round(score, 2):g} of {most:g} points{waiting}"


def ungraded_files(notes: Sequence[str]) -> str:
    return "\n  ".join([_NOT_GRADED, *map(printable, notes)]) if notes else ""


def write_feedback(names: Sequence[str], reports: Sequence[Report], folder: Path) -> None:
    # Some systems take Ann.txt and ann.txt for one file.
    files = groupby(lambda path: path.name.casefold(), folder.glob("*.txt"))
    for name, report in zip(names, reports):
        for path in _candidates(folder, name):
            path = files.setdefault(path.name.casefold(), [path])[0]
            earlier = _read(path)
            if not earlier or earlier.startswith(f"{printable(name)}: "):
                with replacing(path) as draft:
                    draft.write_text(feedback(name, report, earlier), "utf-8")
                break


def exercises_with_feedback(folder: Path) -> set[str]:
    return {exercise for path in folder.glob("*.txt") for exercise in _parts(_read(path))}


def _candidates(folder: Path, name: str) -> Iterator[Path]:
    """Names that differ only in case or punctuation get a number."""
    yield folder / f"{safe_name(name)}.txt"
    yield from (folder / f"{safe_name(name)}~{number}.txt" for number in count(2))


def _parts(text: str) -> dict[str, re.Match[str]]:
    verdicts = text.partition(f"\n{_NOT_GRADED}")[0]
    return {part["exercise"]: part for part in _PART.finditer(verdicts)}


def _read(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace") if path.exists() else ""
