"""The commands that run jobs."""

from collections.abc import Callable

COMMANDS: list[Callable[..., None]] = []
