"""Pick the pairs of tasks that are run again, to tell a cache from state that tasks would share."""

from dataclasses import dataclass, field

from toolz import unique

from .tasks import Task


@dataclass
class Suspects:
    """The first task to change each variable. It is tried beside at most two others.

    One is the task after it. The other is the first task to leave something else in the variable,
    as a largest-so-far may do only after many tasks.
    """

    awaiting_next: Task | None = None
    first_to_change: dict[str, tuple[Task, int]] = field(default_factory=dict)
    settled: set[str] = field(default_factory=set)

    def trials_after(self, task: Task, changed: dict[str, int]) -> list[tuple[Task, Task]]:
        """Hear what the next task has changed, and give the trials that are due."""
        suspects = [self.awaiting_next] if self.awaiting_next else []
        self.awaiting_next = None
        for name, checksum in changed.items():
            first, its_checksum = self.first_to_change.setdefault(name, (task, checksum))
            if first is task:
                self.awaiting_next = task
            elif checksum != its_checksum and name not in self.settled:
                self.settled.add(name)
                suspects.append(first)
        return [(suspect, task) for suspect in unique(suspects, key=id)]
