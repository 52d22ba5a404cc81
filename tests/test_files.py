"""Text files, as people really save them."""

import bz2
import gzip
import lzma
import os
import re
import tarfile
import threading
import zipfile
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import same

from mapreduce_fp import MapReduceError, map_step, read_csv, read_files, read_lines
from mapreduce_fp.files import opening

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


@pytest.mark.skipif(not os.path.exists("/dev/stdin"), reason="needs /dev/stdin")
@pytest.mark.parametrize("again", ["lines", "read_lines('/dev/stdin')"])
def test_a_pipe_is_not_read_twice(python, again):
    script = f"""
        from mapreduce_fp import read_lines
        print(len(list(lines := read_lines("/dev/stdin"))))
        list({again})
    """
    done = python(script, stdin="a\nb\n", status=1)
    assert done.stdout == "2\n" and "can be read only once" in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_named_pipe_is_read_once_by_each_reader(backend, tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    for text in ("one", "two"):
        threading.Thread(target=path.write_text, args=(text,), daemon=True).start()
        lines = read_lines(path)
        assert map_step(same)(lines, backend=backend) == [(str(path), text)]
        with pytest.raises(MapReduceError, match="only once"):
            map_step(same)(lines, backend=backend)


OLD = "".join(f"old {n:0995}\n" for n in range(12_000))


def replace(path):
    os.replace(write(path.with_name("new"), OLD.replace("old", "new")), path)


def cut_short(path):
    os.truncate(path, 5_000_500)


def overwrite(path):
    with open(path, "r+b") as file:
        file.write(OLD.replace("old", "newer").encode())


def edit_one_line(path):
    with open(path, "r+b") as file:
        file.seek(11_111_000)
        file.write(b"new")


def append(path):
    with open(path, "ab") as file:
        file.write(b"new line\n")


@pytest.mark.parametrize("change", [replace, cut_short, overwrite, edit_one_line, append])
def test_a_job_reads_one_version_of_a_file_or_is_refused(any_backend, tmp_path, change):
    write(path := tmp_path / "large.txt", OLD)

    def first_word(pair):
        word, number = pair[1].split()
        if word == "old" and int(number) == 0:
            change(path)
        return [(word, None)]

    try:
        words = map_step(first_word)(read_lines(path), backend=any_backend)
    except MapReduceError as error:
        assert "was changed while the job was reading it" in str(error)
        assert change is not append
    else:
        assert words == [("old", None)] * 12_000


def test_an_append_that_has_changed_the_time_but_not_yet_the_size_is_no_fault(tmp_path):
    lines = read_lines(write(path := tmp_path / "log.txt", "old line\n")).pinned()
    os.utime(path, ns=(0, 0))
    with mock.patch("time.sleep", side_effect=lambda _seconds: append(path)):
        assert map_step(same)(lines) == [(str(path), "old line")]


def test_a_later_job_reads_the_file_as_it_is_then(backend, tmp_path):
    lines = read_lines(write(path := tmp_path / "a.txt", "long line\n" * 1000))
    assert len(map_step(same)(lines, backend=backend)) == 1000
    write(path, "short\n")
    assert map_step(same)(lines, backend=backend) == [(str(path), "short")]


def test_another_machine_may_read_its_own_copy(tmp_path, monkeypatch):
    pinned = read_lines(path := write(tmp_path / "a.txt", "one")).pinned()
    monkeypatch.setattr("platform.node", lambda: "another machine")
    os.utime(path, (0, 0))
    assert list(pinned) == [(path, "one")]
    write(tmp_path / "a.txt", "two")
    with pytest.raises(MapReduceError, match="was changed"):
        list(pinned)


def test_what_is_not_text_is_named(any_backend, tmp_path):
    book = write(tmp_path / "book.txt", "to be\n" * 5000)
    with tarfile.open(tmp_path / "books.tar.gz", "w:gz") as archive:
        archive.add(book, "book.txt")
    with zipfile.ZipFile(tmp_path / "books.zip", "w") as archive:
        archive.write(book, "book.txt")
    with zipfile.ZipFile(tmp_path / "sheet.csv", "w") as archive:
        archive.write(book, "xl/workbook.xml")
    write(tmp_path / "packed.txt", gzip.compress(b"to be"))
    write(tmp_path / "paper.txt", "%PDF-1.4\nto be")
    write(tmp_path / "numbers.bin", bytes(range(128)))
    for name, kind in {
        "books.tar.gz": "a tar archive",
        "books.zip": "a zip archive",
        "sheet.csv": "a spreadsheet",
        "packed.txt": "gzip",
        "paper.txt": "a PDF",
        "numbers.bin": "binary data",
    }.items():
        for read in (read_lines, read_csv):
            with pytest.raises(MapReduceError, match=f"{name}.*{kind}"):
                map_step(same)(read(tmp_path / name, encoding="utf-8"), backend=any_backend)


def test_a_huge_line_is_not_searched_again_by_every_share(tmp_path, monkeypatch):
    size, searched = 4_000_000, []

    class Counting:
        def search(self, block, pattern=opening._LINE_END):
            searched.append(len(block))
            return pattern.search(block)

    monkeypatch.setattr(opening, "_LINE_END", Counting())
    lines = read_lines(write(tmp_path / "one.txt", "x" * size))
    shares = [lines.cut(start, start + 100_000)[0] for start in range(0, size, 100_000)]
    assert [len(line) for share in shares for _, line in share] == [size]
    assert sum(searched) < 3 * size


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_a_line_end_at_the_edge_of_a_block(tmp_path, end):
    for length in range(2**16 - 2, 2**16 + 3):
        lines = read_lines(write(tmp_path / "a.txt", f"{'x' * length}{end}y{end}"))
        shares = [lines.cut(0, 1)[0], lines.cut(1, lines.size)[0]]
        assert [[len(line) for _, line in share] for share in shares] == [[length], [1]]


@pytest.mark.skipif(not os.path.exists("/proc/self/statm"), reason="limits memory as Linux does")
def test_a_file_too_large_for_memory_is_named(python, tmp_path):
    write(tmp_path / "huge.gz", gzip.compress(b"x" * 10**7) * 100)
    script = """
        import resource
        from mapreduce_fp import read_files
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 10**8, used + 10**8))
        list(read_files("huge.gz"))
    """
    assert "memory ran out while reading 'huge.gz'" in python(script, status=1).stderr
