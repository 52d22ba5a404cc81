"""Grade many students on the same cases, each on a copy of their files."""

import os
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from .cases import Cases
from .catalog import Course
from .grader import grade
from .sandbox import Sandbox
from .students import Student
from .submissions import Copy, copy_submission
from .verdicts import Verdict, not_started, stopped


class Report(NamedTuple):
    student: Student
    verdicts: list[Verdict]
    notes: list[str]  # On each file that was not graded.

    @property
    def score(self) -> float:
        return round(sum(verdict.score for verdict in self.verdicts), 2)

    @property
    def max_score(self) -> float:
        return sum(verdict.max_score for verdict in self.verdicts)


class Classroom:
    def __init__(
        self, course: Course, names: Sequence[str], seed: int, hidden: Sequence[Path] = ()
    ) -> None:
        self.course, self.hidden = course, hidden
        self.cases = [Cases(course.find(name), seed) for name in names]
        self.stopping = threading.Event()
        for cases in self.cases:
            cases.all  # noqa: B018 (a faulty oracle fails here, and not in a student's name)

    def grade_all(self, students: Sequence[Student]) -> Iterator[Report]:
        """Give the reports in order. Threads will do, since the answers run in processes."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        with ThreadPoolExecutor(min((cores or 1) + 1, 8)) as threads:
            try:
                yield from threads.map(self.grade_student, students)
            finally:
                self.stopping.set()
                threads.shutdown(cancel_futures=True)

    def grade_student(self, student: Student) -> Report:
        scratch = tempfile.TemporaryDirectory(prefix="mapreduce-", ignore_cleanup_errors=True)
        with scratch, Sandbox() as sandbox:
            root = Path(scratch.name, "submission")
            copy = copy_submission(self.course, student, root)
            verdicts = [
                self._verdict(cases, copy, root, sandbox)
                for cases in self.cases
                if not self.stopping.is_set()
            ]
        return Report(student, verdicts, copy.notes)

    def _verdict(self, cases: Cases, copy: Copy, root: Path, sandbox: Sandbox) -> Verdict:
        exercise = cases.exercise
        if (path := copy.answers.get(exercise.name)) is None:
            why = copy.unreadable.get(exercise.name, copy.lost)
            return stopped(exercise, why) if why else not_started(exercise, "no file")
        answer = self.course.answer(path, self.hidden)
        folders = [
            *answer.folders,
            *(str(other.parent) for other in copy.answers.values()),
            str(root),
        ]
        try:
            return grade(cases, answer._replace(folders=tuple(dict.fromkeys(folders))), sandbox)
        except Exception as error:  # Whatever one answer causes, the others are still graded.
            return stopped(exercise, f"The grader could not judge this answer: {error!r}")
