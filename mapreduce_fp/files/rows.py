"""The rows of a table, from a CSV file or from SQL."""

from functools import lru_cache
from typing import Any

from toolz import groupby

from ..common.text import short


class TableRow(dict[str, Any]):
    """A dict that also finds a column asked for in another letter case.

    >>> row = TableRow({"City": "Oslo"})
    >>> row, row["city"], row.get("CITY"), "city" in row
    ({'City': 'Oslo'}, 'Oslo', 'Oslo', True)
    """

    # Searching all the columns at each look-up would make a wide table take quadratic time.
    __slots__ = ("_index", "_indexed_shape")
    _index: dict[str, list[str]]
    _indexed_shape: tuple[int, str | None]

    def _spellings(self, name: object) -> list[str]:
        shape = len(self), next(reversed(self), None)  # New columns come last.
        if getattr(self, "_indexed_shape", None) != shape:
            self._index, self._indexed_shape = _by_lower_case(tuple(self)), shape
        return self._index.get(name.casefold(), []) if isinstance(name, str) else []

    def __missing__(self, name: str) -> Any:
        match self._spellings(name):
            case [column] if dict.__contains__(self, column):
                return self[column]
        error = KeyError(name)
        error.add_note(f"The columns are {short(', '.join(map(str, self)), 400)}.")
        raise error

    def __contains__(self, name: object) -> bool:
        return dict.__contains__(self, name) or bool(self._spellings(name))

    def __getstate__(self) -> None:
        """Leave the index out of copies and pickles."""

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default

    def copy(self) -> "TableRow":
        return type(self)(self)

    def __or__(self, other: Any) -> Any:
        return type(self)(dict(self) | other)


class SemicolonRow(TableRow):
    """A row of a file with semicolons. Where those are used, 1,5 usually means one and a half."""

    __slots__ = ()


@lru_cache(maxsize=16)
def _by_lower_case(columns: tuple[str, ...]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = groupby(lambda column: str(column).casefold(), columns)
    return index
