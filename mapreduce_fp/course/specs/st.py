"""hypothesis.strategies, imported on first use, since a check that passes can do without it."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(import_module("hypothesis.strategies"), name)
