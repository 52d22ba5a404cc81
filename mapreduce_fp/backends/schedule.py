"""Who runs which task when, on a simulated cluster whose workers may crash or be slow.

The rules are those of the MapReduce paper. Reduce tasks wait for all the map tasks. A map task's
output stays on its worker and dies with it, but a reduce task's output is safe once it is written.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from ..common.hook import watched

SECONDS_TO_START, SECONDS_PER_ITEM = 1.0, 1.0
STRAGGLER_SLOWDOWN = 5
Side: TypeAlias = Literal["map", "reduce"]
TaskName: TypeAlias = tuple[Side, int]


class Attempt(NamedTuple):
    """One try at one task, in virtual seconds from the start of its round.

    It is "crashed" if its worker died during it, "lost" if its output died with its worker
    afterwards, and "beaten" if another copy finished first.
    """

    side: Side
    task: int
    worker: int
    start: float
    end: float
    outcome: Literal["counted", "crashed", "lost", "beaten"]
    backup: bool
    slow: bool


class Troubles(NamedTuple):
    workers: int
    crashes: int = 0
    stragglers: int = 0
    backups: bool = False


@watched("schedule")
def schedule(
    map_sizes: Sequence[int], reduce_sizes: Sequence[int], troubles: Troubles, random: Random
) -> list[Attempt]:
    """Play a round. Each crash is placed in the middle of some task, so that it costs something.

    >>> [(a.side, a.worker, a.end) for a in schedule([1, 3], [4], Troubles(2), Random(0))]
    [('map', 0, 2.0), ('map', 1, 4.0), ('reduce', 0, 9.0)]
    """
    sizes: dict[TaskName, int] = {("map", n): size for n, size in enumerate(map_sizes)}
    sizes |= {("reduce", n): size for n, size in enumerate(reduce_sizes)}
    slow = random.sample(range(troubles.workers), troubles.stragglers)
    deaths: dict[int, float] = {}
    attempts = _Play(sizes, troubles, slow, deaths).to_the_end()
    for _ in range(troubles.crashes):
        latest = max(deaths.values(), default=0.0)
        if later := [each for each in attempts if each.worker not in deaths and each.end > latest]:
            victim = random.choice(later)
            start = max(victim.start, latest)
            deaths[victim.worker] = start + (victim.end - start) * random.choice([0.25, 0.5, 0.75])
            attempts = _Play(sizes, troubles, slow, deaths).to_the_end()
    return attempts


@dataclass
class _Play:
    """One playing of a round, in which each death's moment is already fixed."""

    sizes: Mapping[TaskName, int]
    troubles: Troubles
    slow: Collection[int]
    deaths: Mapping[int, float]
    now: float = 0.0
    waiting: list[TaskName] = field(default_factory=list)  # A heap, so map tasks come first.
    running: dict[int, Attempt] = field(default_factory=dict)  # By worker.
    done: dict[TaskName, Attempt] = field(default_factory=dict)
    wasted: list[Attempt] = field(default_factory=list)

    def to_the_end(self) -> list[Attempt]:
        self.waiting = sorted(self.sizes)
        while len(self.done) < len(self.sizes):
            for worker in range(self.troubles.workers):
                if worker not in self.running and self.deaths.get(worker, float("inf")) > self.now:
                    self.give_work_to(worker)
            coming_deaths = [moment for moment in self.deaths.values() if moment > self.now]
            self.now = min([attempt.end for attempt in self.running.values()] + coming_deaths)
            self.finish_tasks()
            self.bury_workers()
        return sorted([*self.done.values(), *self.wasted], key=lambda a: (a.start, a.worker))

    def give_work_to(self, worker: int) -> None:
        under_way = [attempt[:2] for attempt in self.running.values()]
        is_mapping = any(side == "map" for side, _ in under_way + self.waiting[:1])
        side = "map" if is_mapping else "reduce"
        if self.waiting and self.waiting[0][0] == side:
            self.start(heappop(self.waiting), worker, backup=False)
        elif self.troubles.backups and worker not in self.slow:
            lone = [a for a in self.running.values() if under_way.count(a[:2]) == 1]
            if last := max((a for a in lone if a.side == side), key=lambda a: a.end, default=None):
                self.start(last[:2], worker, backup=True)

    def start(self, name: TaskName, worker: int, *, backup: bool) -> None:
        slow = worker in self.slow
        seconds = SECONDS_TO_START + SECONDS_PER_ITEM * self.sizes[name]
        end = self.now + seconds * (STRAGGLER_SLOWDOWN if slow else 1)
        self.running[worker] = Attempt(*name, worker, self.now, end, "counted", backup, slow)

    def finish_tasks(self) -> None:
        for attempt in sorted(self.running.values(), key=lambda a: (a.end, a.backup)):
            if attempt[:2] in self.done:
                del self.running[attempt.worker]
                self.wasted.append(attempt._replace(end=self.now, outcome="beaten"))
            elif attempt.end == self.now:
                self.done[attempt[:2]] = self.running.pop(attempt.worker)

    def bury_workers(self) -> None:
        for worker in [each for each, moment in self.deaths.items() if moment == self.now]:
            if attempt := self.running.pop(worker, None):
                self.wasted.append(attempt._replace(end=self.now, outcome="crashed"))
                if all(other[:2] != attempt[:2] for other in self.running.values()):
                    heappush(self.waiting, attempt[:2])
            for name, finished in list(self.done.items()):
                if (finished.side, finished.worker) == ("map", worker):
                    self.wasted.append(self.done.pop(name)._replace(outcome="lost"))
                    heappush(self.waiting, name)
