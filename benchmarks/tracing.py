"""What tracing adds to a word count, and how large and quick a book's page is.

python benchmarks/tracing.py [--words 5000000] [BOOK.txt ...]
"""

import argparse
import shutil
import tempfile
import time
from functools import partial
from operator import add
from pathlib import Path

from playwright.sync_api import sync_playwright
from timing import header, machine, race, row
from workloads import generated_lines, links, pagerank, save

from mapreduce_fp import mapreduce, read_lines, trace
from mapreduce_fp.demo import real_most_frequent, words
from mapreduce_fp.songs import all_songs

WORDS_IN_A_BOOK = 200_000


def overhead(text):
    header("Tracing the word count", "Backend", "Combiner", "Untraced (s)", "Traced (s)", "Ratio")
    for backend in ("serial", "processes"):
        for combiner in (None, add):
            job = partial(
                mapreduce, words, add, 0, read_lines(text), combiner=combiner, backend=backend
            )
            plain, traced = race({"plain": job, "traced": lambda j=job: trace(j).result}).values()
            row(backend, "add" if combiner else "none", plain, traced, traced / plain)


def pages(books, folder):
    header("A trace's page", "Run", "Keys", "Saving (s)", "Size (kB)", "Opening (s)")
    runs = {
        "The songs": (real_most_frequent, all_songs),
        **{book.name: (real_most_frequent, read_lines(book)) for book in books},
        "PageRank": (pagerank, links(20_000)),
    }
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for name, run in runs.items():
            traced, page = trace(*run), folder / "trace.html"
            start = time.perf_counter()
            traced.save(page)
            saving, size = time.perf_counter() - start, page.stat().st_size // 1000
            opening = min(seconds_to_open(browser, page) for _ in range(3))
            row(name, max(stage.buckets for stage in traced.stages), saving, size, opening)


def seconds_to_open(browser, page):
    """From asking for the page until its flow is drawn."""
    with browser.new_page() as tab:
        tab.goto(page.as_uri())
        drawn = "document.querySelector('.mrfp-trace').shadowRoot && performance.now()"
        return tab.wait_for_function(drawn).json_value() / 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", nargs="*", type=Path, help="default: generated text")
    parser.add_argument("--words", type=int, default=5_000_000)
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        save(generated_lines(options.words), folder / "words.txt")
        save(generated_lines(WORDS_IN_A_BOOK), folder / "generated.txt")
        overhead(folder / "words.txt")
        pages(options.books or [folder / "generated.txt"], folder)


if __name__ == "__main__":
    main()
