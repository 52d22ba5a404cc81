"""The sql command."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Annotated, Any

from typer import Argument, Option

from ..text import counted, printable
from .exits import FAILED, MISUSED, exiting_with, stop
from .inputs import backend_named, read_inputs

_WIDEST_PADDING = 40


def sql(
    query: Annotated[str, Argument(help="SQLite's SQL, with calls such as Tokenize(ON blogs).")],
    table: Annotated[
        list[str] | None, Option(metavar="NAME=FILE", help="A file, folder or glob, as a table.")
    ] = None,
    database: Annotated[
        str, Option(metavar="FILE", help="An SQLite file, where created tables last.")
    ] = ":memory:",
    backend: Annotated[str, Option(help="Where the calls run, as for run.")] = "serial",
    encoding: Annotated[str, Option(help="The text encoding of the tables' files.")] = "utf-8",
    as_json: Annotated[bool, Option("--json", help="Print one JSON array of rows.")] = False,
) -> None:
    """Run an SQL/MapReduce query on files, and print its rows."""
    with ExitStack() as stack:
        with exiting_with(MISUSED):
            from ..sql import query as run_query

            tables = {name: read_inputs([path], encoding) for name, path in _named(table or [])}
            chosen = stack.enter_context(backend_named(backend))
        with exiting_with(FAILED):
            rows = run_query(query, tables, database=database, backend=chosen)
    with exiting_with(FAILED):
        print(_as_json(rows) if as_json else "\n".join(_as_table(rows)), flush=True)


def _named(options: list[str]) -> list[tuple[str, str]]:
    paths: dict[str, tuple[str, str]] = {}
    for option in options:
        name, _, path = option.partition("=")
        if not (name and path) or name.lower() in paths:
            stop(MISUSED, f"--table {option}: write NAME=FILE, with each NAME once.")
        paths[name.lower()] = (name, path)
    return list(paths.values())


def _as_json(rows: list[dict[str, Any]]) -> str:
    try:
        return json.dumps(rows, default=bytes.hex, allow_nan=False)
    except ValueError:
        stop(FAILED, "sql: the result holds an infinite number, which JSON cannot. Omit --json.")


def _as_table(rows: list[dict[str, Any]]) -> Iterator[str]:
    if rows:
        columns = [_column(name, [row[name] for row in rows]) for name in rows[0]]
        yield from ("  ".join(cells).rstrip() for cells in zip(*columns))
    yield f"({counted(len(rows), 'row')})"


def _column(name: str, values: list[Any]) -> list[str]:
    """Give a heading, a rule and the values as harmless text of one width, none of it cut."""
    heading, *cells = [printable("NULL" if each is None else str(each)) for each in [name, *values]]
    width = min(max(map(len, [heading, *cells])), _WIDEST_PADDING)
    pad = str.ljust if str in map(type, values) else str.rjust
    return [pad(cell, width) for cell in [heading, "-" * width, *cells]]


COMMANDS: list[Callable[..., None]] = [sql]
