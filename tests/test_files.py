"""Text files, as people really save them."""

import bz2
import gzip
import lzma
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import same

from mapreduce_fp import MapReduceError, map_step, read_files, read_lines

texts = st.lists(st.sampled_from(["a", "é", "😀", "\n", "\r", "\r\n", "\u2028", "\f"])).map("".join)


def plain_lines(text):
    lines = re.split("\r\n|\r|\n", text)
    return lines[:-1] if lines[-1] == "" else lines


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return str(path)


@given(st.lists(st.tuples(st.booleans(), texts), min_size=1, max_size=3), st.integers(1, 9))
def test_any_cut_gives_every_line_once_and_whole(tmp_path_factory, files, step):
    folder = tmp_path_factory.mktemp("cut")
    paths = [write(folder / str(n), "\ufeff" * bom + text) for n, (bom, text) in enumerate(files)]
    expected = [(path, line) for path, (_, text) in zip(paths, files) for line in plain_lines(text)]
    reader, start, pieces = read_lines(*paths), 0, []
    while start < reader.size:
        piece, start = reader.cut(start, start + step)
        pieces += piece
    assert pieces == list(reader) == list(reader) == expected


def test_workers_read_files_as_the_caller_would(any_backend, tmp_path):
    text = "\ufeff" + "naïve 😀\r\nform\ffeed\u2028too\rlast\n\n" * 500 + "no newline"
    paths = [write(tmp_path / name, data) for name, data in [("a", text), ("b", ""), ("c", "z\n")]]
    expected = [(paths[0], line) for line in plain_lines(text[1:])] + [(paths[2], "z")]
    assert map_step(same)(read_lines(tmp_path), backend=any_backend) == expected
    whole = list(zip(paths, [re.sub("\r\n?", "\n", text[1:]), "", "z\n"]))
    assert map_step(same)(read_files(*paths), backend=any_backend) == whole


def test_a_file_larger_than_one_share(tmp_path):
    lines = [f"line {n} é" * 20 for n in range(20_000)]
    path = write(tmp_path / "large.txt", "\r\n".join(lines))
    assert [line for _, line in map_step(same)(read_lines(path))] == lines


@pytest.mark.parametrize(("ending", "module"), [(".gz", gzip), (".bz2", bz2), (".XZ", lzma)])
def test_compressed_files(tmp_path, ending, module):
    data = module.compress("\ufeffone\r\ntwo".encode())
    path = write(tmp_path / f"a.txt{ending}", data)
    assert (
        map_step(same)(read_lines(path, path), backend="threads")
        == [
            (path, "one"),
            (path, "two"),
        ]
        * 2
    )
    with pytest.raises(MapReduceError, match=r"cut.*cannot be read"):
        list(read_lines(write(tmp_path / f"cut{ending}", data[:-9])))


def test_other_encodings_are_named_and_then_read(backend, tmp_path):
    for encoding in ("cp1252", "utf-16"):
        path = write(tmp_path / "old.txt", "café\nthé".encode(encoding))
        with pytest.raises(MapReduceError, match=r"old\.txt.*encoding="):
            map_step(same)(read_lines(path), backend=backend)
        lines = map_step(same)(read_lines(path, encoding=encoding), backend=backend)
        assert lines == [(path, "café"), (path, "thé")]


def test_paths_folders_and_globs(tmp_path, monkeypatch):
    for name in ["d/b.txt", "d/a.txt", "d/.hidden", "d/.git/x", "d/e/c.txt", "a1.txt", "a[1].txt"]:
        write(tmp_path / name, name)
    monkeypatch.chdir(tmp_path)

    def texts(*paths):
        return [text for _, text in read_files(*paths)]

    assert texts("d") == ["d/a.txt", "d/b.txt", "d/e/c.txt"]
    assert texts("d/*.txt", "a1.txt") == ["d/a.txt", "d/b.txt", "a1.txt"]
    assert texts("d/**") == texts("d")
    assert texts("a[1].txt") == ["a[1].txt"]
    reader = read_lines("a1.txt")
    os.chdir("d")
    assert list(reader) == [("a1.txt", "a1.txt")]


@pytest.mark.parametrize("path", ["missing.txt", "*.missing"])
def test_a_path_that_matches_nothing_is_named(path):
    with pytest.raises(MapReduceError, match=re.escape(path)):
        read_lines(__file__, path)


@pytest.mark.skipif(not os.path.exists("/dev/stdin"), reason="needs /dev/stdin")
def test_a_pipe_is_read_by_the_caller(python):
    script = """
        from mapreduce_fp import map_step, read_lines
        print(map_step(lambda pair: [(pair[1], 1)])(read_lines("/dev/stdin"), backend="processes"))
    """
    assert python(script, stdin="a\nb\n").stdout == "[('a', 1), ('b', 1)]\n"
