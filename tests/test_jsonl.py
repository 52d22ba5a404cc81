import bz2
import gzip
import json
import lzma
import os
from collections import Counter, namedtuple
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mapreduce_fp import MapReduceError, pipeline, read_jsonl, read_pairs, write_pairs
from mapreduce_fp.files.json_text import json_lines

MARKS = ["\0", r', "\u0000", ', "], null, ["]  # What could be taken for the end of a line.
numbers = st.integers() | st.floats(allow_nan=False, allow_infinity=False)
atoms = st.none() | st.booleans() | numbers | st.text(max_size=5) | st.sampled_from(MARKS)
keys = st.recursive(atoms, lambda inner: st.lists(inner, max_size=3).map(tuple), max_leaves=4)
values = st.recursive(
    atoms,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=5,
)
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and pipes")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.jsonl"


@settings(max_examples=100)
@given(st.lists(st.tuples(keys, values), max_size=5))
@example([("a", [[1], None, [2]]), ("b", 1)])
def test_pairs_read_back_as_written(tmp_path_factory, pairs):
    path = tmp_path_factory.getbasetemp() / "pairs.jsonl"
    write_pairs(iter(pairs), path)
    assert repr(list(read_pairs(path))) == repr(pairs)
    lines = path.read_text(encoding="utf-8").splitlines()
    assert list(map(json.loads, lines)) == json.loads(json.dumps(pairs))


def test_the_format_is_fixed(path):
    stored = '["é", 1]\n[["a", [2, null]], {"k": [1.5, true]}]\n["\\u001b\\u009b\\u2028", ""]\n'
    pairs = [("é", 1), (("a", (2, None)), {"k": [1.5, True]}), ("\x1b\x9b\u2028", "")]
    write_pairs(pairs, path)
    assert path.read_bytes() == stored.encode()
    assert list(read_pairs(path)) == pairs


def test_tuples_and_subclasses_in_values_read_back_as_lists_and_dicts(path):
    write_pairs([namedtuple("Pair", "key value")("a", (1, Counter("x")))], path)
    assert list(read_pairs(path)) == [("a", [1, {"x": 1}])]


def test_batches_end_between_lines():
    batches = list(json_lines((n, n) for n in range(2049)))
    assert len(batches) > 1
    assert all(batch.endswith("\n") for batch in batches)
    assert "".join(batches) == "".join(f"[{n}, {n}]\n" for n in range(2049))


LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    "value",
    [float("nan"), [float("inf")], {1}, b"x", {1: 2}, [{"a": ({None: 1},)}], "\ud800", LOOP, len],
    ids=ascii,
)
def test_a_value_that_json_cannot_hold_is_refused_with_its_key(path, value):
    with pytest.raises(MapReduceError, match="the key 'culprit'"):
        write_pairs([("fine", 1), ("culprit", value)], path)
    assert not os.listdir(path.parent)


@pytest.mark.parametrize("key", [[1], ("a", [1]), {"a": 1}, frozenset({1})], ids=repr)
def test_a_key_that_would_change_is_refused(path, key):
    with pytest.raises(MapReduceError, match="cannot hold the pair with the key"):
        write_pairs([(key, 1)], path)


@pytest.mark.parametrize("pairs", [["ab"], [(1, 2, 3)], [{1: 1, 0: 2}], {"ab": 1}, None])
def test_only_pairs_are_written(path, pairs):
    with pytest.raises(MapReduceError, match=r"not a pair|list of pairs"):
        write_pairs(pairs, path)


@pytest.mark.parametrize("error", [KeyboardInterrupt, ValueError])
def test_a_failed_write_leaves_the_earlier_file(path, error):
    def failing():
        yield from ((n, n) for n in range(5000))
        raise error

    write_pairs([("old", 1)], path)
    with pytest.raises(error):
        write_pairs(failing(), path)
    assert os.listdir(path.parent) == [path.name]
    assert list(read_pairs(path)) == [("old", 1)]


def test_a_killed_write_leaves_the_earlier_file(python, tmp_path):
    (tmp_path / "out").mkdir()
    write_pairs([("old", 1)], tmp_path / "out" / "pairs.jsonl")
    script = """
        import os
        from mapreduce_fp import write_pairs
        write_pairs(((n, n < 9000 or os._exit(9)) for n in range(9999)), "out/pairs.jsonl")
    """
    python(script, status=9)
    assert list(read_pairs(tmp_path / "out")) == [("old", 1)]


def test_a_path_that_cannot_be_written_is_named(tmp_path):
    for path in (tmp_path / "absent" / "x.jsonl", tmp_path):
        with pytest.raises(MapReduceError, match=f"{path.name}' was not written"):
            write_pairs([], path)


@posix
def test_a_link_stays_a_link_and_a_private_file_private(path):
    path.touch(mode=0o600)
    link = path.with_name("link.jsonl")
    link.symlink_to(path)
    write_pairs([("a", 1)], link)
    assert link.is_symlink()
    assert (path.stat().st_mode & 0o777, path.read_bytes()) == (0o600, b'["a", 1]\n')


@posix
def test_a_pipe_stays_a_pipe(path):
    os.mkfifo(path)
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        write_pairs([("a", 1)], path)
        assert pipe.read() == b'["a", 1]\n'


@pytest.mark.parametrize("ending, module", [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_compression_follows_the_name(tmp_path, ending, module):
    path = tmp_path / f"pairs.jsonl{ending}"
    write_pairs([("a", 1)], path)
    assert module.decompress(path.read_bytes()) == b'["a", 1]\n'
    assert list(read_pairs(path)) == [("a", 1)]
    assert list(read_jsonl(path)) == [(str(path), ["a", 1])]


def test_json_lines_as_windows_saves_them(path):
    path.write_bytes('\ufeff{"a": "x\u2028y"}\r\n\r\n  \n null \r2'.encode())
    assert [value for _, value in read_jsonl(path)] == [{"a": "x\u2028y"}, None, 2]


@pytest.mark.parametrize(
    "read, text, message",
    [
        (read_jsonl, json.dumps([{"a": 1}], indent=2), "line 1, .*spread over several lines"),
        (read_jsonl, '1\n\n{"a": 1} {"a": 2}\n', "line 3, .*Extra data"),
        (read_jsonl, "[" * 100_000, "line 1, "),
        (read_pairs, '["a", 1]\n"ab"\n', r"line 2, .*not a \[key, value\] pair"),
    ],
    ids=["array", "two values", "deep", "no pair"],
)
def test_a_bad_line_is_named(path, read, text, message):
    path.write_text(text, encoding="utf-8")
    with pytest.raises(MapReduceError, match=rf"data\.jsonl', {message}"):
        list(read(path))


def test_workers_read_byte_ranges_and_still_know_line_numbers(path, backend):
    pairs = [(("é", n), [n]) for n in range(3000)]
    write_pairs(pairs, path)
    assert pipeline()(read_pairs(path), backend=backend) == pairs
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n") + b"oops\r\n")
    with pytest.raises(MapReduceError, match="line 3001, 'oops'"):
        pipeline()(read_jsonl(path), backend=backend)


@given(st.lists(st.tuples(keys, values), min_size=1, max_size=5))
def test_lines_mean_the_same_without_msgspec(pairs):
    fast = "".join(json_lines(pairs))
    with mock.patch("mapreduce_fp.files.json_text._HAS_MSGSPEC", False):
        slow = "".join(json_lines(pairs))
    # The two spell 1e16 in different ways.
    assert [json.dumps(json.loads(line)) for line in fast.splitlines()] == [
        json.dumps(json.loads(line)) for line in slow.splitlines()
    ]


def test_numpy_values_are_written_as_the_numbers_they_are(path):
    np = pytest.importorskip("numpy")
    value = {"mean": np.float32(0.5), "ok": np.True_, "row": np.arange(4).reshape(2, 2)}
    write_pairs([(np.str_("a"), np.int64(3)), ((np.uint8(1), np.float64(2)), value)], path)
    assert path.read_text(encoding="utf-8").splitlines() == [
        '["a", 3]',
        '[[1, 2.0], {"mean": 0.5, "ok": true, "row": [[0, 1], [2, 3]]}]',
    ]
    for value in [np.float32("nan"), np.array([np.inf]), np.datetime64(1, "ns"), np.complex64(1)]:
        with pytest.raises(MapReduceError, match="the key 'culprit'"):
            write_pairs([("culprit", value)], path)


@pytest.mark.parametrize("depth", [600, 200_000])
def test_deep_nesting_is_read_and_written_or_explained(path, depth):
    text = f'["deep", {"[" * depth}{"]" * depth}]\n'
    path.write_text(text, encoding="utf-8")
    nested = []
    for _ in range(depth - 1):
        nested = [nested]
    for pairs in (read_pairs(path), [("deep", nested)]):
        try:
            assert "".join(json_lines(pairs)) == text
        except MapReduceError as error:
            assert "nested too deeply" in str(error) and "Flatten" in str(error)


@pytest.mark.parametrize("name", ["pairs-0.1.jsonl", "pairs-0.1.jsonl.gz"])
def test_pairs_written_by_the_first_release_are_read(name):
    assert list(read_pairs(Path(__file__).parent / "stored" / name)) == [
        ("to", 2),
        (("é", (1, None)), {"k": [1.5, True]}),
        ("\x00\x1b\u2028", 1e-07),
        (2**70, []),
    ]
