"""CSV files as records, read the way that spreadsheets and people really save them."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.util import find_spec, module_from_spec
from itertools import chain, compress, islice
from typing import Any, NamedTuple, TextIO

from .files import Files
from .mistakes import MapReduceError
from .nouns import Pair
from .spans import PathLike, Span, find_files, open_text
from .text import counted, short

LONGEST_CELL = 50_000_000
_SEPARATORS = "\t;,|"  # Of two that fit equally well, the earlier is less likely to be prose.
_NO_SEPARATOR = "\x1f"
_SAMPLE_LINES = 200
_SEP_LINE = re.compile(r'"?sep=([^"\n])"?[\s,;]*', re.IGNORECASE)
_NUMERIC = re.compile(r"\W*\d[\d\W]*")


class Row(dict[str, Any]):
    """A dict that also finds a column asked for in another letter case.

    >>> row = Row({"City": "Oslo"})
    >>> row, row["city"], row.get("CITY"), "city" in row
    ({'City': 'Oslo'}, 'Oslo', 'Oslo', True)
    """

    __slots__ = ()

    def _spellings(self, name: object) -> list[str]:
        wanted = name.casefold() if isinstance(name, str) else None
        return [column for column in self if str(column).casefold() == wanted]

    def __missing__(self, name: str) -> Any:
        match self._spellings(name):
            case [column]:
                return self[column]
        error = KeyError(name)
        error.add_note(f"The columns are {short(', '.join(map(str, self)), 400)}.")
        raise error

    def __contains__(self, name: object) -> bool:
        return dict.__contains__(self, name) or bool(self._spellings(name))

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401 (this is get)

    def __reduce__(self) -> tuple[Any, ...]:
        return (type(self), (dict(self),))


class SemicolonRow(Row):
    """A row that semicolons parted, as is usual where 1.234 means over a thousand."""

    __slots__ = ()


def read_csv(*paths: PathLike, encoding: str = "utf-8") -> Files:
    """Give (file name, dict of strings) for each row under a file's header."""
    return Files(_named_rows, find_files(paths, encoding), by_line=False)


def _own_csv_module() -> Any:
    """Load a second copy of the csv module's core, so that its global cell limit is ours alone."""
    spec = find_spec("_csv")
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(LONGEST_CELL)
    return module


_csv = _own_csv_module()


class _Line(NamedTuple):
    """A row that is not blank, and the number of the line where it starts."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


def _named_rows(span: Span) -> list[Iterator[Pair]]:
    return [_rows(span)]


def _rows(span: Span) -> Iterator[Pair]:
    with open_text(span) as text:
        opening = _opening_lines(text)
        separator, sample = _layout(span, opening)
        if not sample:
            return
        header = sample[0]
        named = _named_columns(span, sample)
        names, width = list(compress(header.cells, named)), len(named)
        make_row, regular = SemicolonRow if separator == ";" else Row, all(named)
        lines = islice(_lines("".join(opening), text, separator), header.number - 1, None)
        reader = _csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        name, strip, lines_read = span.name, str.strip, 0
        try:
            next(reader)
            lines_read = reader.line_num
            for cells in reader:
                if not (regular and len(cells) == width):
                    cells = _fitted(span, header, named, cells, header.number + lines_read)
                row = make_row(zip(names, map(strip, cells)))
                if any(row.values()):
                    yield name, row
                lines_read = reader.line_num
        except _csv.Error as error:
            raise _bad_quotes(span, header.number + lines_read, error) from None


def _opening_lines(text: TextIO) -> list[str]:
    """Read a sample of lines, which begins to count at the first that is not blank."""
    lines = []
    for line in text:
        lines.append(line)
        if line.strip(f" \n{_SEPARATORS}"):
            break
    return [*lines, *islice(text, _SAMPLE_LINES)]


def _lines(opening: str, rest: TextIO, separator: str) -> Iterator[str]:
    """Give every line, without the spaces after a closing quote that csv would refuse."""
    padding = re.compile(f'"(?<!"") +(?=[{re.escape(separator)}\n]|\\Z)')
    blocks = chain([opening], iter(lambda: rest.read(2**15) + rest.readline(), ""))
    return chain.from_iterable(io.StringIO(padding.sub('"', block)) for block in blocks)


def _layout(span: Span, opening: list[str]) -> tuple[str, list[_Line]]:
    """Find the separator, and the first rows from the header on."""
    separators = _SEPARATORS
    if declared := _SEP_LINE.fullmatch(opening[0] if opening else ""):
        separators, opening = declared[1], ["\n", *opening[1:]]
    samples = {separator: _sample(span, opening, separator) for separator in separators}
    separator = max(samples, key=lambda each: _fit(samples[each]))
    sample = samples[separator]
    start = next((i for i, line in enumerate(sample) if len(line.filled) > 1), 0)
    titles, table = sample[:start], sample[start:]
    if titles and _are_titles(titles, table):
        return separator, table
    if declared or not sample or len(sample[0].cells) > 1:
        return separator, sample
    if titles and _is_table(table):
        raise _complaint(
            span,
            sample[0].number,
            f"{short(sample[0].cells[0])} may be a title above the header on line "
            f"{table[0].number}, or the header of one column whose values hold {separator!r}. "
            "Delete the title, or put those values in double quotes",
        )
    return _NO_SEPARATOR, _sample(span, opening, _NO_SEPARATOR)


def _sample(span: Span, opening: list[str], separator: str) -> list[_Line]:
    reader = _csv.reader(opening, delimiter=separator, skipinitialspace=True)
    sample, number = [], 1
    try:
        for cells in reader:
            sample.append(_Line(number, [cell.strip() for cell in cells]))
            number = reader.line_num + 1
    except _csv.Error as error:
        raise _bad_quotes(span, number, error) from None
    sample = [line for line in sample if line.filled]
    cut_short = len(opening) > _SAMPLE_LINES and len(sample) > 1
    return sample[:-1] if cut_short else sample


def _fit(sample: list[_Line]) -> tuple[float, int]:
    """Score a separator by the share of rows that have the usual width, then by that width."""
    widths = Counter(len(line.cells) for line in sample if len(line.cells) > 1)
    return max(((count / len(sample), width) for width, count in widths.items()), default=(0, 1))


def _is_table(lines: list[_Line]) -> bool:
    """Tell rows of equal width from lines of prose, or of numbers with decimal commas."""
    alike = sum(len(line.cells) == len(lines[0].cells) for line in lines)
    return alike > max(1, len(lines) / 2) and not _all_numeric(lines[0].cells)


def _are_titles(titles: list[_Line], table: list[_Line]) -> bool:
    """Tell whether rows of one cell are surely no part of the table under them."""
    header, *rows = table
    if not _is_table(table) or any(map(_NUMERIC.fullmatch, header.cells)):
        return False
    padded = len(titles[0].cells) == len(header.cells) > 2
    set_apart = header.number - titles[-1].number > rows[0].number - header.number
    columns = zip(*(row.cells for row in rows))
    names_over_numbers = any(
        name and _all_numeric(cells) for name, cells in zip(header.cells, columns)
    )
    return padded or set_apart or names_over_numbers


def _all_numeric(cells: Iterable[str]) -> bool:
    filled = list(filter(None, cells))
    return bool(filled) and all(map(_NUMERIC.fullmatch, filled))


def _named_columns(span: Span, sample: list[_Line]) -> list[bool]:
    """Say which columns to keep. Only the first, as an index, may hold values and no name."""
    header, *rows = sample
    if "\0" in "".join(header.cells):
        raise _complaint(span, header.number, "it holds zero bytes. Try encoding='utf-16-le'")
    for name, count in Counter(header.filled).items():
        if count > 1:
            cause = f"the header has {count} columns named {short(name)}. Give each its own name"
            raise _complaint(span, header.number, cause)
    has_index = any(row.cells[0] for row in rows)
    return [bool(name) or (i == 0 and has_index) for i, name in enumerate(header.cells)]


def _fitted(span: Span, header: _Line, named: list[bool], cells: list[str], line: int) -> list[str]:
    """Give the cells of the named columns, provided that none is missing and no other is filled."""
    kept = list(compress(cells, named))
    others = [cell for cell, keep in zip(cells, named) if not keep] + cells[len(named) :]
    if stray := next(filter(str.strip, others), None):
        cause = (
            f"{short(stray)} stands in a column that the header on line {header.number} does not "
            "name. Name the column, put double quotes around a value that holds the separator, "
            "or delete any title above the real header"
        )
        raise _complaint(span, line, cause)
    if len(kept) < sum(named) and any(map(str.strip, kept)):
        cause = (
            f"the row {short(cells)} has {counted(len(kept), 'cell')}, but the header on line "
            f"{header.number} has {sum(named)}. Add the missing cells, even if empty, or delete "
            "the line if it is a note"
        )
        raise _complaint(span, line, cause)
    return kept


def _bad_quotes(span: Span, line: int, error: Exception) -> MapReduceError:
    cause = 'a quote is not closed, or text follows it. Inside quotes, write a quote as ""'
    if "limit" in str(error):
        cause = f"a cell has over {LONGEST_CELL:,} characters. Look for a quote that is not closed"
    return _complaint(span, line, cause)


def _complaint(span: Span, line: int, cause: str) -> MapReduceError:
    return MapReduceError(f"read_csv: {span.name!r}, line {line}: {cause}.")
