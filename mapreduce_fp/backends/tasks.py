"""A task on its way to a worker, and its outcome on the way back.

A task pickles itself only if its pool sends it to another process, so threads never pickle.
Each part is pickled on its own and stays Sealed until someone needs it, so that one task's
output can pass through the caller to the next task as bytes.
"""

import decimal
import io
import sys
import uuid
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from contextvars import Context, copy_context
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

from toolz import identity

from ..common.errors import MapReduceError
from ..common.hook import Watcher, watched, watching
from .captured import Captured, captured_by
from .pickling import Sealed, can_send, dumps_code, opened, sealed
from .remote_errors import opened_error, sealed_error
from .rounds import in_a_job
from .shared_state import Snapshot, changed, refuse_iterators, snapshot
from .surroundings import surroundings_of, take_on
from .tags import with_copies_of_tags


class TaskResult(NamedTuple):
    outputs: Sequence[Any]  # For later tasks, or for the job's result.
    report: Any = None  # Whatever the caller needs at once. Unlike an output, it is always sent.


TaskFunction: TypeAlias = Callable[..., TaskResult]


@dataclass
class Work:
    """What the tasks of one side of a round have in common."""

    side: str  # "map" or "reduce", or a task of the library's own: "split", "send" or "trial".
    function: TaskFunction
    watcher: Watcher | None
    arithmetic: decimal.Context = field(default_factory=lambda: decimal.getcontext().copy())
    context: Context = field(default_factory=copy_context)  # For threads: it cannot be pickled.

    @cached_property
    def captured(self) -> Captured:
        return captured_by(self.function)

    @cached_property
    def sealed(self) -> Sealed:
        """Pickled once for all tasks. The token keeps workers from reusing an earlier job's."""
        refuse_iterators(self.captured)
        work = (self.side, self.function, self.watcher, self.arithmetic)
        token, surroundings = uuid.uuid4().bytes, surroundings_of(self.captured)
        with suppress(MapReduceError):
            return Sealed(dumps_code((work, surroundings, token)))
        # What cannot travel, such as a lock, is left as the worker's own import makes it.
        sendable = [each for each in surroundings.variables if can_send(each.value)]
        return Sealed(dumps_code((work, surroundings._replace(variables=sendable), token)))


def opened_work(work: Sealed) -> Work:
    fields, surroundings, _token = opened(work)
    take_on(surroundings)
    return Work(*fields)


@lru_cache(maxsize=1)
def _work_and_snapshot(work: Sealed) -> tuple[Work, Snapshot]:
    """A worker keeps the work for its next task, so that a cache inside it stays full."""
    ready = opened_work(work)
    return ready, snapshot(ready.function)


def forget_the_work() -> None:
    _work_and_snapshot.cache_clear()


@dataclass
class Outcome:
    """What a task gave or raised, what it printed, and what a watcher was told."""

    outputs: Sequence[Any] = ()
    report: Any = None
    error: BaseException | Sealed | None = None
    events: Any = ()
    seconds: float = 0.0
    size: int = 0  # The bytes of the outputs and the report, as far as they are sealed.
    changed: dict[str, int] = field(default_factory=dict)  # See shared_state.changed.
    stdout: str = ""
    stderr: str = ""

    def delivered(self, events: list[Any]) -> "Outcome":
        """In the caller: pass on the prints and the events, and raise the error if there is one."""
        for text, stream in [(self.stdout, sys.stdout), (self.stderr, sys.stderr)]:
            if text:
                stream.write(text)
        events.extend(opened(self.events))
        if self.error is not None:
            raise opened_error(self.error)
        return self


@dataclass
class Task:
    work: Work
    inputs: Sequence[Any]

    def __call__(self) -> Outcome:
        return self.work.context.copy().run(self._outcome)

    def _outcome(self) -> Outcome:
        start = perf_counter()
        with watching(self.work.watcher) as events, in_a_job():
            try:
                inputs = list(map(opened, self.inputs))
                with decimal.localcontext(self.work.arithmetic):
                    result = _run(self.work.side, self.work.function, inputs)
            except (Exception, SystemExit) as error:
                return Outcome(error=error, events=events)
        return Outcome(*result, events=events, seconds=perf_counter() - start)

    def __reduce__(self) -> tuple[Any, ...]:
        """Arrive in another process as a call of run_sealed.

        Never raise here: a pool would bury the error, or hang. Send it along instead.
        """
        try:
            return (partial, (run_sealed, self.work.sealed, *map(sealed, self.inputs)))
        except Exception as error:
            return (partial, (identity, Outcome(error=sealed_error(error))))


@watched("task", encloses=True)
def _run(side: str, function: TaskFunction, inputs: list[Any]) -> TaskResult:
    return function(*inputs)


def _all_sealed(outputs: Sequence[Any]) -> list[Sealed]:
    return list(map(sealed, outputs))


def run_sealed(
    work: Sealed,
    *inputs: Any,
    afresh: bool = False,
    pack: Callable[[Sequence[Any]], list[Any]] = _all_sealed,
) -> Outcome:
    """Run a task that has reached another process, and seal its outcome for the way back.

    With `afresh`, it gets a new copy of the work. `pack` says what to send for the outputs.
    """
    outcome, stdout, stderr = Outcome(), io.StringIO(), io.StringIO()
    with redirect_stdout(stdout), redirect_stderr(stderr), in_a_job(), with_copies_of_tags():
        try:
            ready, before = (_work_and_snapshot.__wrapped__ if afresh else _work_and_snapshot)(work)
            outcome = Task(ready, inputs)()
            outcome.changed = changed(before, snapshot(ready.function))
            outputs, report = pack(outcome.outputs), sealed(outcome.report)
        except Exception as error:
            outcome.error, outputs, report = error, [], None
    return replace(
        outcome,
        outputs=outputs,
        report=report,
        error=outcome.error and sealed_error(outcome.error),
        events=sealed(outcome.events),
        size=sum(len(each) for each in [*outputs, report] if isinstance(each, Sealed)),
        stdout=stdout.getvalue(),
        stderr=stderr.getvalue(),
    )
