"""Every workload against toolz.reduceby, dask.bag, PySpark and mrjob, on 2 cores.

python benchmarks/peers.py [--text BOOK.txt ...] [--only "word count" ...] [--size large]
"""

import argparse
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import rivals
import workloads as w
from timing import header, machine, race, row

from mapreduce_fp import read_lines, using_backend

SIZES = {"small": 0.02, "large": 1}
OURS = ("serial", "processes")


def cases(folder, scale, texts):
    """Give each workload's name, our job, its data, and the peers' kind of job and arguments."""

    def file(lines):
        return w.save(lines, Path(folder, "input.txt"))

    def summed(name, job, mapper, lines):
        return name, lambda: (job, read_lines(path := file(lines)), "sum", (path, mapper))

    def indexed(name, lines):
        return name, lambda: (w.inverted_index, read_lines(path := file(lines)), "index", (path,))

    words = int(5_000_000 * scale)
    sources = {"": w.generated_lines}
    if texts:
        sources[", real text"] = partial(w.repeated_lines, texts)
    for label, lines in sources.items():
        yield summed(f"word count{label}", w.word_count, w.words, lines(words))
        yield summed(f"bigrams{label}", w.bigram_count, w.bigrams, lines(words))
        yield indexed(f"inverted index{label}", w.as_documents(lines(words)))
    yield "join", lambda: (w.join, tables := w.tables(words // 5), "join", (tables,))
    yield summed("one very common key", w.hot_key, w.readings, w.hot_lines(words * 2 // 5))
    yield summed("CPU-bound", w.cpu_bound, w.busy, ["20000"] * (words // 1000))
    links = w.links(words // 50)
    yield "PageRank, one pipeline", lambda: (w.pagerank, links, "pagerank", (links,))
    yield "PageRank, a loop of jobs", lambda: (w.broadcast_pagerank, links, "broadcast", (links,))


def ours(job, data, backend):
    with using_backend(backend, workers=2):
        return job(data)


def compare(name, job, data, kind, arguments, peers):
    peers = {peer: jobs for peer, jobs in peers.items() if kind in jobs}
    contenders = {backend: partial(ours, job, data, backend) for backend in OURS}
    contenders |= {peer: partial(jobs[kind], *arguments) for peer, jobs in peers.items()}
    if kind == "sum":
        contenders["reduceby"] = partial(rivals.reduceby, *arguments)
    if name.startswith("word count") and "dask.bag" in peers:
        contenders["frequencies"] = partial(rivals.frequencies, arguments[0])
    times = race(contenders, rounds=3, same=w.digest)
    best = min(times[backend] for backend in OURS)
    fastest = min((times[peer] for peer in peers), default=float("nan"))
    shown = [times.get(column, "") for column in (*OURS, "reduceby", *rivals.PEERS)]
    row(name, *shown, f"{fastest / best:.1f}x", f"{times['processes'] / times['serial']:.2f}")
    return times.get("frequencies")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", nargs="+", help="real text files, to repeat to each size")
    parser.add_argument("--only", nargs="+", help="workloads to run")
    parser.add_argument("--size", choices=SIZES)
    options = parser.parse_args()
    print(machine())
    with ExitStack() as stack:
        folder, peers = stack.enter_context(tempfile.TemporaryDirectory()), {}
        for name, start in rivals.PEERS.items():
            try:
                peers[name] = stack.enter_context(start())
            except (ImportError, RuntimeError) as error:
                print(f"Skipped {name}: {error}")
        for size in [options.size] if options.size else SIZES:
            if size == "large":
                peers.pop("mrjob", None)  # It would take minutes for each row.
            columns = (*OURS, "reduceby", *rivals.PEERS, "Our lead", "processes / serial")
            header(f"Peers, {size} inputs (seconds)", "Workload", *columns)
            shortcuts = {
                name: compare(name, *prepare(), peers)
                for name, prepare in cases(folder, SIZES[size], options.text)
                if not options.only or name in options.only
            }
            for name, seconds in shortcuts.items():
                if seconds:
                    print(f"\ndask.bag's built-in `frequencies` on {name}: {seconds:.3g}")


if __name__ == "__main__":
    main()
