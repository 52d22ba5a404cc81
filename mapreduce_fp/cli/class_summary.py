"""What the grade command tells an instructor."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..common.text import counted, printable
from ..course.classroom.batch import (
    FOR_THE_INSTRUCTOR,
    NEEDS_PACKAGE,
    NOT_JUDGED,
    NOT_SUBMITTED,
    UNREADABLE,
    Report,
)
from ..course.classroom.results.outputs import Outputs
from .tables import as_table

NOTES_SHOWN = 20
FAILURES_SHOWN = 10


def as_json(reports: Sequence[Report]) -> list[dict[str, Any]]:
    return [
        {"student": report.student.name, **mark.verdict.as_json()}
        | ({"problem": mark.problem} if mark.problem else {})
        for report in reports
        for mark in report.marks
    ]


def tables(reports: Sequence[Report]) -> str:
    """A row for each student, and then the properties that the class failed most."""
    counts = [
        Counter(mark.problem or mark.verdict.status.replace("_", " ") for mark in report.marks)
        for report in reports
    ]
    rare = [NOT_SUBMITTED, *FOR_THE_INSTRUCTOR]
    kinds = ["passed", "failed", "error", "not started"]
    kinds += [kind for kind in rare if any(count[kind] for count in counts)]
    rows = [
        [
            report.student.name + (" (late)" if report.student.late else ""),
            _score(report),
            *(count[kind] for kind in kinds),
        ]
        for report, count in zip(reports, counts)
    ]
    grades, failures = as_table(["student", "score", *kinds], rows), _most_failed(reports)
    if not failures:
        return grades
    return f"{grades}\n\n{as_table(['students', 'exercise', 'failed most'], failures)}"


def _score(report: Report) -> str:
    is_waiting = any(mark.problem in FOR_THE_INSTRUCTOR for mark in report.marks)
    score = "?" if is_waiting else f"{report.score:.2f}"
    return f"{score}/{report.max_score:g}"


def _most_failed(reports: Sequence[Report]) -> list[tuple[int, str, str]]:
    failures = Counter(
        (verdict.exercise, name)
        for report in reports
        for verdict, problem, _detail in report.marks
        if verdict.status in ("failed", "error") and not problem
        for name, holds in (verdict.properties or {"The file runs to the end.": False}).items()
        if not holds
    )
    return [(students, *what) for what, students in failures.most_common(FAILURES_SHOWN)]


def what_to_look_at(
    reports: Sequence[Report], strays: Sequence[str], kept: Sequence[str]
) -> dict[str, list[str]]:
    """Lists of lines, each under its heading."""

    def those_with(problem: str) -> list[str]:
        lines = (
            f"{report.student.name}: {mark.detail}"
            for report in reports
            for mark in report.marks
            if mark.problem == problem
        )
        return list(dict.fromkeys(lines))

    return {
        "Files that were not graded": [
            *(f"{stray}: belongs to no student" for stray in strays),
            *(line for report in reports for line in _notes(report)),
        ],
        "Answers that could not be read": those_with(UNREADABLE),
        "Packages that are not installed here. Install them and grade again, unless they are files "
        "that the student left out": those_with(NEEDS_PACKAGE),
        "Answers on which the grader itself failed": those_with(NOT_JUDGED),
        "Earlier marks that were kept, since there is now no answer to grade": list(kept),
    }


def _notes(report: Report) -> Iterator[str]:
    yield from (f"{report.student.name}: {note}" for note in report.notes[:NOTES_SHOWN])
    if rest := report.notes[NOTES_SHOWN:]:
        yield f"{report.student.name}: {len(rest):,} more, listed in the feedback file"


def as_lists(lists: Mapping[str, Sequence[str]]) -> str:
    return "".join(
        "\n  ".join([f"{heading}:", *map(printable, lines)]) + "\n\n"
        for heading, lines in lists.items()
        if lines
    )


def where_things_are(outputs: Outputs, graded: Sequence[str]) -> Iterator[str]:
    places, sheet = outputs.places, outputs.sheet
    yield f"The marks are in {places.sheet}, and feedback for each student is in {places.feedback}."
    if others := len(sheet.rows) - len(outputs.rows):
        yield f"The earlier marks of {counted(others, 'other student')} were kept."
    if kept := [name for name in sheet.exercises if name not in graded]:
        yield f"The earlier marks for {', '.join(kept)} were kept, and count in the totals."
