"""What a learner waits for in a notebook, in a real kernel: verdicts, jobs and traces.

python benchmarks/notebooks.py BOOK.txt
"""

import sys
import tempfile
from datetime import datetime
from pathlib import Path
from statistics import median

import nbclient
import nbformat
from timing import header, machine, row
from traitlets.config import Config

from mapreduce_fp.course.catalog import load_course
from mapreduce_fp.course.learner.laying_out import lay_out
from mapreduce_fp.course.learner.notebooks import notebook_place
from mapreduce_fp.course.stubs import code_of

COURSE = load_course()
LOCAL = Config({"KernelManager": {"ip": "127.0.0.1"}})
SET_UP = """
from operator import add
from mapreduce_fp import mapreduce, read_lines, trace
from mapreduce_fp.songs import all_songs
def word_count(lines, backend="serial"):
    words = lambda line: [(word, 1) for word in line[1].split()]
    return mapreduce(words, add, 0, lines, combiner=add, backend=backend)
"""
CELLS = {
    "Counting a book's words": "counts = word_count(read_lines(BOOK))",
    "The same on processes, the first time": "counts = word_count(read_lines(BOOK), 'processes')",
    "The same on processes, again": "counts = word_count(read_lines(BOOK), 'processes')",
    "Showing the songs' trace": "trace(word_count, all_songs)",
    "Showing the book's trace": "trace(word_count, read_lines(BOOK))",
}


def seconds_in(cell):
    moments = cell.metadata.execution
    start, end = (moments[name] for name in ("iopub.status.busy", "iopub.status.idle"))
    return (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()


def seconds_to_verdicts(root, chapter):
    """Run a chapter's notebook with the solutions typed in."""
    path = root / "exercises" / notebook_place(chapter)
    notebook = nbformat.read(path, as_version=4)
    answers = [cell for cell in notebook.cells if "exercise" in cell.metadata]
    for cell in answers:
        name = cell.metadata.exercise
        cell.source = cell.source.replace(
            code_of(COURSE.stub(name)), code_of(COURSE.solution(name))
        )
    nbclient.execute(notebook, cwd=str(path.parent), config=LOCAL)
    assert all(": passed" in cell.outputs[-1].data["text/plain"] for cell in answers)
    return list(map(seconds_in, answers))


def seconds_to_run(sources, folder):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    nbclient.execute(notebook, cwd=str(folder), config=LOCAL)
    return list(map(seconds_in, notebook.cells))


def main(book):
    print(machine())
    header("In a notebook", "Cell", "Seconds")
    with tempfile.TemporaryDirectory() as folder:
        lay_out(COURSE, Path(folder), notebooks=True)
        chapters = [seconds_to_verdicts(Path(folder), name) for name in COURSE.chapter_names]
        later = [seconds for chapter in chapters for seconds in chapter[1:]]
        row("A chapter's first verdict, median", median(chapter[0] for chapter in chapters))
        row("A later verdict, median", median(later))
        row("The slowest verdict", max(map(max, chapters)))
        set_up = f"{SET_UP}BOOK = {str(Path(book).resolve())!r}"
        for name, seconds in zip(CELLS, seconds_to_run([set_up, *CELLS.values()], folder)[1:]):
            row(name, seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
