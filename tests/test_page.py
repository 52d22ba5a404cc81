"""A trace's page in a real browser, and the library in a real notebook."""

import os
import re
import shutil
from operator import add

import pytest
from oracle import same

from mapreduce_fp import mapreduce, trace, using_backend
from mapreduce_fp.demo import real_most_frequent
from mapreduce_fp.songs import all_songs

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    def open_page(traced, **options):
        traced.save(tmp_path / "trace.html")
        page, requests = browser.new_page(**options), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "trace.html").as_uri())
        assert requests == [page.url]
        return page

    return open_page


def lit(page, stage):
    rows = page.locator(".mrfp-stage").nth(stage).locator(".mrfp-row.lit .mrfp-source")
    return [text.strip() for text in rows.all_inner_texts()]


def test_selecting_a_key_lights_its_path(show):
    page = show(trace(real_most_frequent, all_songs))
    key = page.locator(".mrfp-stage").nth(1).get_by_text("'all'", exact=True)
    key.click()
    assert lit(page, 0) == [repr(song) for song in all_songs if "all" in song[1].split()]
    assert [lit(page, n) for n in range(1, 6)] == [
        ["'all'"],
        ["'all'"],
        ["('all', 2)"],
        ["'best'"],
        ["'best'"],
    ]
    key.click()
    assert page.locator(".lit").count() == 0


def test_the_page_follows_light_and_dark(show):
    traced = trace(real_most_frequent, all_songs)
    colours = "(s => [s.color, s.backgroundColor])(getComputedStyle(document.body))"
    for scheme in ("light", "dark"):
        page = show(traced, color_scheme=scheme)
        text, ground = (int(re.search(r"\d+", colour)[0]) for colour in page.evaluate(colours))
        assert (text - ground) * (1 if scheme == "dark" else -1) > 200


def test_html_in_keys_and_values_stays_text(show):
    nasty = "</script><img src=x onerror=alert(1)>{{7*7}}"
    page = show(trace(mapreduce, same, add, "", [(nasty, nasty)]))
    assert page.locator("img").count() == 0
    assert repr(nasty) in page.inner_text("body")


def test_a_parallel_run_has_a_lane_for_each_worker(show):
    with using_backend("processes", workers=2, chunk_size=1):
        traced = trace(real_most_frequent, all_songs)
    page = show(traced)
    assert page.locator(".mrfp-lane").count() == len({busy.worker for busy in traced.lanes}) > 1
    assert page.locator(".mrfp-bar").count() == len(traced.lanes)


def test_the_notebook_form_has_no_script_and_only_scoped_styles():
    html = trace(real_most_frequent, all_songs)._repr_html_()
    style = re.sub(r"/\*.*?\*/", "", re.search("(?s)<style>(.*)</style>", html)[1])
    selectors = [s.strip() for rule in re.findall(r"([^{}]+)\{", style) for s in rule.split(",")]
    assert selectors and all(selector.startswith(".mrfp") for selector in selectors)
    assert "<script" not in html


CELLS = [
    """
from operator import add
from mapreduce_fp import check, mapreduce, trace
mapreduce(lambda n: print("mapped", n) or [("sum", n)], add, 0, [1, 2], backend="processes")
""",
    """
def word_count(lines):
    return mapreduce(lambda pair: [(word, 1) for word in pair[1].split()], add, 0, lines)
trace(word_count, [("title", "to be")])
""",
    "check(word_count)",
]


def test_a_notebook_in_a_real_kernel(tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    nbclient.NotebookClient(notebook, timeout=120).execute(cwd=tmp_path)
    job, traced, checked = (cell.outputs for cell in notebook.cells)
    assert "".join(output.get("text", "") for output in job) == "mapped 1\nmapped 2\n"
    assert job[-1].data["text/plain"] == "[('sum', 3)]"
    assert "sort_into_buckets" in traced[-1].data["text/html"]
    assert "passed" in checked[-1].data["text/plain"]
