"""Search with Hypothesis: for a law that a reducer breaks, or an input on which a job changes."""

from .jobs import Breakdown, Difference, check_job, find_difference, simulations
from .reducers import Law, Laws, check_laws

__all__ = [
    "Breakdown",
    "Difference",
    "Law",
    "Laws",
    "check_job",
    "check_laws",
    "find_difference",
    "simulations",
]
