"""Properties of how an answer works, judged by watching its jobs on one input."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ..text import counted
from .plain import lacking, same
from .runs import Args, Outcome, Probe, Run, Shuffle, Stopped

IN_LIBRARY_WEIGHT, BUDGET_WEIGHT = 4, 2


class Breach(NamedTuple):
    """The input on which a rule was broken, and how."""

    args: Args
    how: str


class Rule(NamedTuple):
    """A named property. Its check is given a way to run the answer, and the example."""

    name: str
    weight: int
    check: Callable[[Run, Args], Breach | None]
    essential: bool = False  # Whether breaking it forfeits the whole score.


def budget(
    name: str, holds: Callable[[Sequence[Shuffle]], bool], *, on: Args | None = None
) -> Rule:
    """A limit on the counts of an answer's shuffles, for the input `on` or else the example."""

    def check(run: Run, example: Args) -> Breach | None:
        args = example if on is None else on
        outcome = run(args, Probe())
        if outcome.error:
            return Breach(args, outcome.error)
        if outcome.shuffles and holds(outcome.shuffles):
            return None
        counts = [
            f"Shuffle {n}: {counted(s.emitted, 'pair')} emitted, {s.shuffled:,} shuffled, "
            f"{counted(s.buckets, 'key')}, the busiest with {s.largest:,}."
            for n, s in enumerate(outcome.shuffles[:5], 1)
        ]
        return Breach(args, "\n".join(counts) or "Nothing was shuffled.")

    return Rule(name, BUDGET_WEIGHT, check)


def two_shuffles() -> Rule:
    """A budget that asks for a chain of jobs. One whose result is never used does not count."""

    def check(run: Run, example: Args) -> Breach | None:
        seen = run(example, Probe())
        used = sum(_is_used(run, example, seen, shuffle.job) for shuffle in seen.shuffles[-10:])
        how = seen.error or f"Your result comes from {counted(used, 'shuffle')}."
        return Breach(example, how) if used < 2 else None

    return Rule("Budget: at least two shuffles.", BUDGET_WEIGHT, check)


def own_work(forbidden: Sequence[str]) -> Rule:
    """Chapter 1's rule: neither the named functions of the library nor its steps are used."""

    def check(run: Run, example: Args) -> Breach | None:
        for called in run(example, Probe(profile=True)).called:
            module, _, name = called.partition(".")
            if module in ("steps", "ops") or (module == "core" and name in forbidden):
                used = name if module == "core" else module
                return Breach(example, f"Your answer used the library's {used}.")
        return None

    return Rule("Only earlier functions of the library are used.", 1, check, essential=True)


def in_library(*, loop: bool = False) -> Rule:
    """Jobs do all the combining. With `loop`, a driver may keep state from job to job."""
    name = "Whatever combines records happens in a job."
    return Rule(name, IN_LIBRARY_WEIGHT, partial(_in_library, loop))


def _in_library(loop: bool, run: Run, example: Args) -> Breach | None:
    """Each test tampers with a run, and objects only to what no honest job could do."""
    usual = run(example)
    if usual.error:
        return Breach(example, usual.error)
    seen = run(example, Probe(profile=True))
    if seen.error or not same(seen.value, usual.value):
        how = (
            f"With the input cut into two chunks, the result is {seen.shown}.\n"
            "A combiner must also be able to merge values that are already merged."
        )
        return Breach(example, seen.error or how)
    if any(called.startswith("ops.") for called in seen.called):
        how = "Your answer used mapreduce_fp.ops. Write the step yourself."
    elif not (seen.shuffles and seen.outputs):
        how = "Nothing was reduced by the library's mapreduce, steps or groupreduce."
    elif _jobs_are_idle(run, example, seen, loop):
        how = (
            "Your result stays the same when the buckets lose their values, so the work\n"
            "is done outside the jobs. Give the records that must meet the same key."
        )
    elif not loop and _combines_before(run, example, seen):
        how = (
            "Records are merged, matched or chosen before the first job.\n"
            "Only tag and concatenate them there, and leave the rest to a shuffle."
        )
    elif _combines_after(run, example, seen, loop):
        how = (
            "Pairs are merged, matched or chosen after the last job.\n"
            "Only handle each pair on its own there, and leave the rest to a shuffle."
        )
    else:
        return None
    return Breach(example, how)


def _attempt(run: Run, args: Args, probe: Probe) -> Outcome:
    """Tampering may well break a right answer, which is then no fault of its own."""
    try:
        return run(args, probe)
    except Stopped as stopped:
        return Outcome(error=str(stopped))


def _is_used(run: Run, example: Args, seen: Outcome, job: int) -> bool:
    """Does the result change when one job returns nothing?"""
    emptied = _attempt(run, example, Probe(keep=(job, slice(0)), jobs=len(seen.outputs)))
    return bool(emptied.error) or not same(emptied.value, seen.value)


def _last_real_job(run: Run, example: Args, seen: Outcome) -> int:
    """Pass over jobs at the end that are ignored, or that shuffle each pair to its own key."""
    idle = {shuffle.job for shuffle in seen.shuffles if shuffle.largest < 2}
    jobs = range(len(seen.outputs))[::-1][:10]
    return next((job for job in jobs if job not in idle and _is_used(run, example, seen, job)), 0)


def _jobs_are_idle(run: Run, example: Args, seen: Outcome, loop: bool) -> bool:
    """Is the result the same when no bucket keeps more than one value?

    In a search, a bucket's values can rightly be all equal, so a loop loses whole buckets.
    """
    probe = Probe(thin="to nothing" if loop else "to one value", jobs=len(seen.outputs))
    thinned = _attempt(run, example, probe)
    return not thinned.error and same(thinned.value, seen.value)


def _combines_before(run: Run, example: Args, seen: Outcome) -> bool:
    """Does what some records bring to the first job depend on the other records?

    Every list keeps its first record, and the rest are dealt into two halves. If records are
    handled one by one, adding the second half adds as much with the first half as without.
    """

    def entering(rest: slice) -> Outcome:
        args = tuple(arg[:1] + arg[rest] if isinstance(arg, list) else arg for arg in example)
        return _attempt(run, args, Probe())

    neither, odd, even = parts = [*map(entering, [slice(0), slice(1, None, 2), slice(2, None, 2)])]
    if any(part.error or not part.outputs for part in parts):
        return False
    return seen.entered - odd.entered != even.entered - neither.entered


def _combines_after(run: Run, example: Args, seen: Outcome, loop: bool) -> bool:
    """Does the result differ from what parts of the last job's pairs give on their own?

    A driver may fill in what a job leaves out, so a loop is allowed pairs of its own.
    """
    jobs = len(seen.outputs)
    last = jobs - 1 if loop else _last_real_job(run, example, seen)
    count = min(3, seen.outputs[last])
    if count < 2 or not isinstance(seen.value, list):
        return False
    parts = [
        _attempt(run, example, Probe(keep=(last, slice(start, None, count)), jobs=jobs))
        for start in range(count)
    ]
    if any(p.error or len(p.outputs) != jobs or not isinstance(p.value, list) for p in parts):
        return False
    missing = lacking(seen.value, [pair for part in parts for pair in part.value])
    invented = not loop and any(lacking(part.value, seen.value) for part in parts)
    return bool(missing or invented)
