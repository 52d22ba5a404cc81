"""The course and its grader. The names here are all that a new exercise needs.

A verdict comes about like this:

    spec, specs/      say what a right answer is
    cases             draws inputs from a specification, and shrinks one that fails
    sandbox           starts a child process, and keeps it within limits
    child, loading    run the learner's code there; probe watches its jobs
    plain             is the data that comes back
    grader, rules     judge that data; tampering tests where records are combined
    verdicts          puts the result into words
"""

from .rules import budget, in_library
from .runs import Shuffle
from .spec import Code, Exercise

__all__ = ["Code", "Exercise", "Shuffle", "budget", "in_library"]
