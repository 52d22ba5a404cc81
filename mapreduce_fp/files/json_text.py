"""Pairs as lines of JSON that read back equal. Whatever would not is refused."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from toolz import interpose, partition_all

from ..common.errors import MapReduceError
from ..common.text import short
from ..common.types import Pair
from ..jobs.pairs import as_pair

try:
    import msgspec
except ModuleNotFoundError:  # As in a browser, where every pair takes the slower way.
    _HAS_MSGSPEC = False
else:
    _HAS_MSGSPEC = True

# JSON lets these stand, but terminals act on them and some readers take them for line ends.
_CONTROLS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ATOMS = frozenset({str, int, float, bool, type(None)})
_USUAL_DEPTH = 4


def json_lines(pairs: Iterable[Pair]) -> Iterator[str]:
    r"""Give the text that write_pairs writes, many whole lines at a time.

    >>> list(json_lines([("to", 2), (("to", "be"), [1.5, None])]))
    ['["to", 2]\n[["to", "be"], [1.5, null]]\n']
    """
    if isinstance(pairs, str | Mapping) or not isinstance(pairs, Iterable):
        raise MapReduceError(
            f"write_pairs: expected a list of pairs but got {short(pairs)}. "
            "For the pairs of a dict, use its .items()."
        )
    for batch in partition_all(512, pairs):
        text = _all_at_once(batch) or "\n".join(map(_line_of, batch))
        yield _without_controls(text) + "\n"


def _all_at_once(pairs: Sequence[Pair]) -> str | None:
    """Encode the usual kinds of pairs with msgspec, which is several times faster than json."""
    if not (_HAS_MSGSPEC and _are_plain_pairs(pairs)):
        return None
    try:  # One call is far quicker than one for each pair. A NUL marks where each line ends.
        array = msgspec.json.encode(list(interpose("\0", pairs)))
    except ValueError:  # Going pair by pair will name the culprit.
        return None
    text = msgspec.json.format(array, indent=0).decode()[1:-1].replace(r', "\u0000", ', "\n")
    return text if text.count("\n") == len(pairs) - 1 else None  # Or a pair held a NUL too.


def _without_controls(text: str) -> str:
    if text.isascii() and "\x7f" not in text:
        return text
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _are_plain_pairs(pairs: Sequence[Any]) -> bool:
    """Rule out what msgspec would silently change: it writes NaN as null, and a set as a list."""
    return (
        set(map(type, pairs)) == {tuple}
        and set(map(len, pairs)) == {2}
        and _are_plain(list(map(itemgetter(0), pairs)), containers={tuple})
        and _are_plain(list(map(itemgetter(1), pairs)), containers={tuple, list, dict})
    )


def _are_plain(values: list[Any], containers: set[type]) -> bool:
    """Look at the values' types, then at the types of all their parts, and so on."""
    for _ in range(_USUAL_DEPTH):
        kinds = set(map(type, values))
        floats, dicts = _only({float}, values, kinds), _only({dict}, values, kinds)
        if not kinds <= _ATOMS | containers or not all(map(math.isfinite, floats)):
            return False
        if kinds <= _ATOMS:
            return True
        if not set(map(type, chain.from_iterable(dicts))) <= {str}:
            return False
        values = list(chain(*_only({tuple, list}, values, kinds), *map(dict.values, dicts)))
    return False


def _only(wanted: set[type], values: list[Any], kinds: set[type]) -> list[Any]:
    """Pick the values of some types. Knowing all the kinds that there are often spares a loop."""
    if kinds.isdisjoint(wanted):
        return []
    return values if kinds <= wanted else [value for value in values if type(value) in wanted]


def _line_of(pair: Pair) -> str:
    key, value = as_pair("write_pairs", pair)
    try:
        hash(key)  # A list in a key would come back as a tuple.
        line = _ENCODER.encode((key, value))
        line.encode()  # UTF-8 has no form for half of a surrogate pair.
        _check_dict_keys([value])
        return line
    except RecursionError:
        raise MapReduceError(
            f"write_pairs: the pair with the key {short(key)} is nested too deeply to be "
            "written. Flatten it, so that it has at most a few hundred levels."
        ) from None
    except (TypeError, ValueError) as error:
        raise MapReduceError(
            f"write_pairs: JSON cannot hold the pair with the key {short(key)} and the "
            f"value {short(value)} ({error}). Use strings, finite numbers, None, tuples "
            "and, in values, lists and dicts with string keys."
        ) from None


def from_numpy(value: Any) -> Any:
    """Give a numpy number or array as Python's own number or list. Refuse anything else."""
    # The kinds are booleans, integers, floats and text. Dates would turn into bare numbers.
    is_numpys = type(value).__module__ == "numpy" and hasattr(value, "dtype")
    if is_numpys and value.dtype.kind in "biufU" and type(value.tolist()) is not type(value):
        return value.tolist()
    raise TypeError(f"it has no form for a {type(value).__name__}")


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=from_numpy)


def _check_dict_keys(values: list[Any]) -> None:
    """Refuse keys that JSON would turn into strings, one level of nesting at a time."""
    while values := [value for value in values if isinstance(value, (dict, list, tuple))]:
        dicts = [value for value in values if isinstance(value, dict)]
        if not all(isinstance(key, str) for key in chain.from_iterable(dicts)):
            raise TypeError("a dict has a key that is not a string")
        arrays = [value for value in values if not isinstance(value, dict)]
        values = list(chain(*map(dict.values, dicts), *arrays))
