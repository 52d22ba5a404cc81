"""The "processes" backend: a pool that sends each task to the worker that holds its input.

shelf       where a worker keeps a large output for a later task
dispatcher  hands each task to a free worker, or to the one that it must run on
workers     starts the processes, and keeps them between jobs
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..pickling import Sealed, sealed
from ..plan import Held, Wait
from ..pools import Pool, cores, result_of
from ..rounds import Round
from ..shared_state import may_keep_state
from ..tasks import Task, TaskResult, Work
from .dispatcher import Dispatcher
from .shelf import Label, clear_the_shelf, run_beside_the_shelf
from .workers import warm_workers


@contextmanager
def on_processes(workers: int | None, chunk_size: int | None) -> Iterator[Pool]:
    size = workers or cores()
    with warm_workers(size) as dispatcher:
        yield Processes(size, chunk_size, dispatcher)


@dataclass
class Processes(Pool):
    dispatcher: Dispatcher

    def run(self, round: Round, data: Any) -> Any:
        needed = _labels_among(data.outputs) if isinstance(data, Held) else []
        for worker in range(self.workers):
            self.dispatcher.submit(lambda _worker: clear_the_shelf(but_for=needed), worker)
        return super().run(round, data)

    def start(self, task: Task) -> Wait:
        holder = next((label.worker for label in _labels_among(task.inputs)), None)
        inputs = [self._within_reach(holder, each) for each in task.inputs]
        # A task that keeps state is run again, to see whether that is only a cache.
        may_run_again = holder is not None and may_keep_state(task.work.captured)
        call = partial(run_beside_the_shelf, task.work.sealed, inputs, may_run_again)
        return partial(result_of, self.dispatcher.submit(call, holder))

    def fetched(self, outputs: Sequence[Any]) -> Iterator[Any]:
        """Ask for all the shelved outputs at once, so that their workers pickle side by side."""
        work = Work("send", _to_the_caller, None)
        sending = {label: self.start(Task(work, [label])) for label in _labels_among(outputs)}
        for output in outputs:
            if isinstance(output, Label):
                wait = sending.pop(output)
                yield wait().delivered([]).report
            else:
                yield output

    def _within_reach(self, worker: int | None, task_input: Any) -> Label | Sealed:
        """Give an input in a form that the worker can open."""
        if not isinstance(task_input, Label):
            return sealed(task_input)
        return task_input if task_input.worker == worker else next(self.fetched([task_input]))


def _labels_among(things: Iterable[Any]) -> list[Label]:
    return [thing for thing in things if isinstance(thing, Label)]


def _to_the_caller(output: Any) -> TaskResult:
    return TaskResult([], report=output)  # As an output, it would be shelved again.
