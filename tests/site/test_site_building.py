"""Building a site: into a used folder, without the tools, and for an instructor's course."""

# ruff: noqa: F811 (a test names the fixtures that were imported)

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import psutil
import pytest
from browsers import chromium  # noqa: F401
from visiting import mapreduce_fp, shipped_site, visiting

from mapreduce_fp import MapReduceError
from mapreduce_fp.course.site import downloads
from mapreduce_fp.course.site.publishing import publish
from mapreduce_fp.course.site.texts import page_html

ROOT = Path(__file__).parent.parent.parent
posix_only = pytest.mark.skipif(os.name != "posix", reason="the stand-in for npm is a shell script")


def files_in(folder):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_a_new_release_removes_only_the_files_of_the_old_one(tmp_path):
    publish({"index.html": b"1", "a/x.js": b"1", "b/y.js": b"1"}, tmp_path)
    (tmp_path / "CNAME").write_bytes(b"mine")
    (tmp_path / "a" / "notes.txt").write_bytes(b"mine")
    publish({"index.html": b"2", "c/x.js": b"2"}, tmp_path)
    files = files_in(tmp_path)
    assert json.loads(files.pop("site-files.json"))["files"] == ["c/x.js", "index.html"]
    assert files == {"index.html": b"2", "c/x.js": b"2", "CNAME": b"mine", "a/notes.txt": b"mine"}
    assert not (tmp_path / "b").exists()


def test_a_stored_listing_of_version_1_is_read(tmp_path):
    shutil.copy(ROOT / "tests" / "stored" / "site_v1" / "site-files.json", tmp_path)
    for name in json.loads((tmp_path / "site-files.json").read_bytes())["files"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    publish({"index.html": b""}, tmp_path)
    assert sorted(os.listdir(tmp_path)) == ["index.html", "site-files.json"]


def test_a_listing_cannot_name_files_outside_the_folder(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "thesis.tex").write_text("mine")
    (tmp_path / "site" / "site-files.json").write_text('{"version": 1, "files": ["../thesis.tex"]}')
    publish({"index.html": b""}, tmp_path / "site")
    assert (tmp_path / "thesis.tex").exists()


@pytest.mark.parametrize(
    ("name", "told"),
    [("index.html", "did not write"), ("site-files.json", "is damaged"), ("", "is a file")],
)
def test_someone_elses_folder_is_refused(command, tmp_path, name, told):
    (tmp_path / "home" / name).parent.mkdir(exist_ok=True)
    (tmp_path / "home" / name).write_text("mine")
    assert told in command("site", "home", status=2).stderr
    assert list(files_in(tmp_path).values()) == [b"mine"]


def test_a_missing_npm_is_explained(command, tmp_path):
    told = command("site", "out", status=2, PATH=str(tmp_path)).stderr
    assert "npm is not installed" in told
    assert "Node.js" in told
    assert not (tmp_path / "out").exists()


@posix_only
def test_a_failed_download_is_explained_and_the_old_site_stays(command, tmp_path):
    publish({"index.html": b"old"}, tmp_path / "out")
    (tmp_path / "npm").write_text("#!/bin/sh\necho 'npm error network timeout' >&2\nexit 1\n")
    (tmp_path / "npm").chmod(0o755)
    told = command("site", "out", status=2, PATH=str(tmp_path)).stderr
    assert told.startswith("site: npm could not download")
    assert "network timeout" in told
    assert (tmp_path / "out" / "index.html").read_bytes() == b"old"


def test_a_failed_pip_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(MapReduceError, match="pip could not download"):
        downloads.from_pip(tmp_path)


def test_a_busy_port_is_explained(command):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        told = command("site", "--serve", "--port", busy.getsockname()[1], status=2).stderr
    assert "Choose another with --port" in told


def test_links_and_pictures_lead_into_the_site(tmp_path):
    folder = tmp_path / "exercises"
    (folder / "one").mkdir(parents=True)
    for name in ["README.md", "one/first.py", "one/a dot.png", "../specs.py"]:
        (folder / name).write_bytes(b"hi")
    text = "[a](../README.md) [b](first.py) ![c](a%20dot.png) [d](../../specs.py) [e](gone.md)"
    assert page_html(text, "one/README.md", folder, ["first"]).strip() == (
        '<p><a href="#/read/README.md">a</a> <a href="#/exercise/first">b</a> '
        '<img src="data:image/png;base64,aGk=" alt="c" /> <a>d</a> <a>e</a></p>'
    )


def test_the_site_holds_no_path_of_the_computer_that_built_it(tmp_path_factory):
    site = shipped_site(tmp_path_factory)
    assert str(ROOT).encode() not in everything_in(site)


def everything_in(site):
    """All the bytes of a site's own files, with its zip unpacked."""
    [own] = site.glob("course-*")
    with ZipFile(own / "course.zip") as archive:
        zipped = [name.encode() + archive.read(name) for name in archive.namelist()]
    return b"\n".join([*files_in(own).values(), (site / "index.html").read_bytes(), *zipped])


def test_an_instructors_course_is_served_without_its_secrets(chromium, tmp_path, tmp_path_factory):
    course = shutil.copytree(ROOT / "docs" / "example_course", tmp_path / "course")
    (course / "exercises" / "README.md").write_text("# Weather <b> & $more\n\nWelcome, class.")
    solution = (course / "solutions" / "week1" / "warmest.py").read_text()
    site = shutil.copytree(shipped_site(tmp_path_factory), tmp_path / "site")  # An old release.
    options = ["site", site, "--course", course, "--serve", "--port", "0"]
    with serving(options) as (url, process), visiting(chromium, url) as learner:
        sockets = psutil.Process(process.pid).net_connections()
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
        learner.page.goto(url)
        learner.page.get_by_text("Welcome, class.").wait_for()
        assert learner.page.locator(".brand").inner_text() == "Weather <b> & $more"
        assert learner.open("warmest").check()[0] == "not_started"
        assert learner.check(solution.replace("warmer, None", "warmer, (0, 0)"))[0] == "failed"
        assert learner.check(solution)[0] == "passed"
        learner.click("Solution", "tab")
        assert "not published" in learner.text("solution")
        archive = learner.download(tmp_path / "class" / "ada.zip")

    published = everything_in(site)
    secrets = [b"def warmer", b"def has_tie", b"never freezes", b"solutions/ch1", bytes(course)]
    assert [secret for secret in secrets if secret in published] == []
    shutil.unpack_archive(archive, tmp_path / "home")
    assert mapreduce_fp("check", "warmest", cwd=tmp_path / "home").returncode == 0
    graded = mapreduce_fp("grade", "class", "--json", "--course", course, cwd=tmp_path)
    assert [row["status"] for row in json.loads(graded.stdout)] == ["passed"]


@contextmanager
def serving(options):
    command = [sys.executable, "-m", "mapreduce_fp", *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            line = next(line for line in process.stdout if line.startswith("Open "))
            yield line.split()[1], process
        finally:
            process.terminate()
