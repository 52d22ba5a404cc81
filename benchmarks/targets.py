"""The library against itself and against toolz: speed, scaling, memory, start-up and clusters.

python benchmarks/targets.py [SECTION ...] [BOOK.txt ...]
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from itertools import islice
from operator import add
from pathlib import Path

import psutil
import rivals
import workloads as w
from peers import ours
from timing import header, machine, race, row

from mapreduce_fp import Simulation, core, group_step, mapreduce, read_lines, using_backend

HERE = Path(__file__).parent
WORDS = 5_000_000
BOTH = ("serial", "processes")


def words(pair):
    return [(word, 1) for word in pair[1].split()]


def bigrams(pair):
    return w.bigrams(pair[1])


def count(mapper, data, backend, combiner=None):
    with using_backend(backend, workers=2):
        return mapreduce(mapper, add, 0, data, combiner=combiner)


def python(*arguments):
    environment = {**os.environ, "PYTHONPATH": str(HERE)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, check=True).stdout


def counting(text):
    header("Counting 5 million words from a file", "Work", "Seconds", "Speed against reduceby")
    for name, mapper, plain in [("Words", words, w.words), ("Bigrams", bigrams, w.bigrams)]:
        job = partial(count, mapper, read_lines(text))
        times = race(
            {
                "`toolz.reduceby`": partial(rivals.reduceby, text, plain),
                "serial": partial(job, "serial"),
                "serial, combiner": partial(job, "serial", add),
                "processes": partial(job, "processes"),
                "processes, combiner": partial(job, "processes", add),
            },
            rounds=7 if mapper is words else 2,
        )
        for how, seconds in times.items():
            row(f"{name}: {how}", seconds, f"{times['`toolz.reduceby`'] / seconds:.2f}x")


def heavy(_):
    columns = ("Mapper alone", "serial", "processes", "Speed-up", "Over mapper / 2")
    header("A CPU-bound mapper (seconds)", "Records", *columns)
    for records in (16, 500_000):
        data = [str(100_000_000 // records)] * records
        contenders = {backend: partial(count, w.busy, data, backend) for backend in BOTH}
        contenders["alone"] = lambda data=data: [
            (w.busy(data[0])[0][0], sum(len(w.busy(x)) for x in data))
        ]
        times = race(contenders)
        alone, serial, parallel = times["alone"], times["serial"], times["processes"]
        excess = f"{parallel / (alone / 2) - 1:+.0%}"
        row(f"{records:,}", alone, serial, parallel, f"{serial / parallel:.2f}x", excess)


def interfaces(text):
    header("Other ways in (seconds)", "Work", "serial", "processes", "processes / serial")
    indexed = w.save(w.as_documents(line for _, line in read_lines(text)), text + ".index")
    hot = w.save(w.hot_lines(2_000_000), text + ".hot")
    for name, path in [
        ("word_count", text),
        ("bigram_count", text),
        ("inverted_index", indexed),
        ("hot_key", hot),
    ]:
        job, records = getattr(w, name), list(read_lines(path))
        target = f"{HERE / 'workloads.py'}:{name}"
        command = ("-m", "mapreduce_fp", "run", target, path, "--backend")
        for how, run in {
            "list": partial(ours, job, records),
            "generator": lambda backend, job=job, xs=records: ours(job, (x for x in xs), backend),
            "`run`, whole process": partial(python, *command),
        }.items():
            times = race({backend: partial(run, backend) for backend in BOTH}, rounds=2)
            row(f"{name}, {how}", *times.values(), f"{times['processes'] / times['serial']:.2f}")


COUNT_WORDS = """
import sys, targets
targets.count(targets.words, targets.read_lines(*sys.argv[2:]), sys.argv[1], targets.add)
"""


def peak_megabytes(backend, paths):
    """Watch a word count from outside, and add up the memory of all its processes."""
    caller, peak = psutil.Popen([sys.executable, "-c", COUNT_WORDS, backend, *paths], cwd=HERE), 0
    while caller.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in [caller, *caller.children()]))
        time.sleep(0.02)
    assert caller.returncode == 0
    return peak / 2**20


def scaling(text):
    header("Ten times the input", "Work", "Once", "Ten times", "Ratio")
    for backend in BOTH:
        once, tenfold = (peak_megabytes(backend, [text] * n) for n in (1, 10))
        row(f"Word count, {backend}: peak MB, workers too", once, tenfold, tenfold / once)

    def lines(make, size):
        return read_lines(w.save(make(size), f"{text}.{size}"))

    for name, job, make, size in [
        ("Word count", w.word_count, lambda n: read_lines(*[text] * n), 1),
        ("Bigrams", w.bigram_count, partial(lines, w.generated_lines), 1_000_000),
        (
            "Inverted index",
            w.inverted_index,
            partial(lines, lambda n: w.as_documents(w.generated_lines(n))),
            1_000_000,
        ),
        ("Join", w.join, w.tables, 300_000),
        ("One very common key", w.hot_key, partial(lines, w.hot_lines), 1_000_000),
        ("PageRank", w.pagerank, w.links, 20_000),
    ]:
        inputs = {times: make(size * times) for times in (1, 10)}
        for backend in BOTH:
            contenders = {
                times: partial(ours, job, data, backend) for times, data in inputs.items()
            }
            once, tenfold = race(contenders, rounds=2, same=bool).values()
            row(f"{name}, {backend}: seconds", once, tenfold, tenfold / once)
    plain = {times: partial(rivals.pagerank_loop, w.links(20_000 * times)) for times in (1, 10)}
    once, tenfold = race(plain, rounds=2, same=bool).values()
    row("PageRank as a plain loop: seconds", once, tenfold, tenfold / once)


SONGS = {
    "mapreduce_fp": "import mapreduce_fp as m; m.mapreduce(words, add, 0, lines)",
    "dask.bag": "import dask.bag as b; b.from_sequence(lines).str.split().flatten()"
    ".frequencies().compute(scheduler='sync')",
    "PySpark": "import rivals; rivals.start_spark().parallelize(lines).flatMap(words)"
    ".reduceByKey(add).collect()",
    "mrjob": "import io; from mrjob.examples.mr_word_freq_count import MRWordFreqCount as Job;"
    "Job(['-q', '--no-conf']).sandbox(io.BytesIO('\\n'.join(lines).encode())).execute()",
}


def starting(_):
    from mapreduce_fp.songs import all_songs

    header("Start-up, whole process", "Work", "Seconds", "Against ours")
    start = (
        f"from operator import add; lines = {[line for _, line in all_songs]};"
        "words = lambda line: [(word, 1) for word in line.split()];"
    )
    times = {}
    for name, script in SONGS.items():
        try:
            times |= race({name: partial(python, "-c", start + script)}, same=bool)
            row(
                f"The nine songs: {name}",
                times[name],
                f"{times[name] / times['mapreduce_fp']:.1f}x",
            )
        except subprocess.CalledProcessError:
            row(f"The nine songs: {name}", "skipped", "")


def large_workloads(text):
    """Give each one's name, job and data. Those on real text need books on the command line."""

    def saved(lines, suffix):
        return read_lines(w.save(lines, text + suffix))

    yield "Word count, no combiner", partial(mapreduce, words, add, 0), read_lines(text)
    sources = {"": read_lines(text)}
    if books := [name for name in sys.argv if name.endswith(".txt")]:
        sources[", real text"] = saved(w.repeated_lines(books, WORDS), ".real")
    for label, lines in sources.items():
        yield f"Word count{label}", w.word_count, lines
        yield f"Bigrams{label}", w.bigram_count, lines
        documents = saved(w.as_documents(line for _, line in lines), ".index")
        yield f"Inverted index{label}", w.inverted_index, documents
    yield "Join", w.join, w.tables(WORDS // 5)
    yield "One very common key", w.hot_key, saved(w.hot_lines(2_000_000), ".hot")
    yield "CPU-bound", w.cpu_bound, saved(["20000"] * (WORDS // 1000), ".busy")
    yield "PageRank, one pipeline", w.pagerank, w.links(100_000)
    yield "PageRank, a loop of jobs", w.broadcast_pagerank, w.links(100_000)


def caller(text):
    """What only the caller does is what caps the speed on many cores."""
    columns = ("serial", "2 workers", "Share", "8 workers", "Share")
    header("The caller's processor time (seconds)", "Work", *columns)
    settings = [("serial", 1), ("processes", 2), ("processes", 8)]
    for name, job, data in large_workloads(text):
        serial, two, eight = (processor_time(job, data, *each) for each in settings)
        row(name, serial, two, f"{two / serial:.0%}", eight, f"{eight / serial:.0%}")


def processor_time(job, data, backend, workers):
    with using_backend(backend, workers=workers):
        w.word_count([("warm", "up")] * 100)
        start = time.process_time()
        _kept_until_timed = job(data)
        return time.process_time() - start


def checks(text):
    header("Serial word count against the bare lesson", "Reducer", "core.py", "Checked", "Ratio")
    for name, reducer in [("add", add), ("a lambda", lambda value, total: value + total)]:
        job = (words, reducer, 0, read_lines(text))
        contenders = {"bare": partial(core.mapreduce, *job), "ours": partial(mapreduce, *job)}
        bare, checked = race(contenders, rounds=5).values()
        row(name, bare, checked, checked / bare)


def simulation(text):
    from hypothesis import strategies as st

    from mapreduce_fp.laws import check_job

    header("The simulation (seconds)", "Word count of", "serial", "simulated", "With troubles")
    troubled = Simulation(8, crashes=2, stragglers=2, backups=True)
    for lines in (10, 50_000, 500_000):
        job = partial(count, words, list(islice(read_lines(text), lines)))
        backends = ("serial", Simulation(), troubled)
        row(f"{lines:,} lines", *race({each: partial(job, each) for each in backends}, 2).values())
    header("check_job (seconds)", "Job", "Seconds")
    lines = st.tuples(st.just("title"), st.text("ab "))
    graphs = st.integers(5, 30).map(w.links)
    for name, job, strategy in [
        ("Word count", w.word_count, st.lists(lines)),
        ("Word count, 200 lines or more", w.word_count, st.lists(lines, min_size=200)),
        ("PageRank, ten rounds", w.pagerank, graphs),
    ]:
        row(name, *race({name: partial(check_job, job, strategy)}, rounds=1).values())


def threads(text):
    gil = "on" if getattr(sys, "_is_gil_enabled", lambda: True)() else "off"
    header(f"Threads, with the GIL {gil} (seconds)", "Work", "serial", "threads", "Speed-up")
    for name, job in {
        "Word count, combiner": lambda backend: count(words, read_lines(text), backend, add),
        "Word count": lambda backend: count(words, read_lines(text), backend),
        "CPU-bound": lambda backend: count(w.busy, ["200"] * 250_000, backend),
    }.items():
        serial, threaded = race({how: partial(job, how) for how in ("serial", "threads")}).values()
        row(name, serial, threaded, f"{serial / threaded:.2f}x")


def cluster(text):
    from timing import dask_client

    header("A Dask cluster of two workers (seconds)", "Work", "Ours", "`foldby`", "Our lead")
    with dask_client() as client:
        contenders = {
            "ours": partial(count, words, read_lines(text), client, add),
            "foldby": partial(rivals.foldby, text, w.words),
        }
        mine, theirs = race(contenders, same=sorted).values()
        row("Word count", mine, theirs, f"{theirs / mine:.1f}x")
        slow = group_step(lambda key, values: time.sleep(0.05) or [(key, values)])
        job = {"slow": partial(slow, [(key, 1) for key in range(100)], backend=client)}
        runs = [race(job, rounds=1)["slow"] for _ in range(10)]
        print(f"\n100 keys of 50 ms each, ten times: {min(runs):.2f} to {max(runs):.2f}")


SECTIONS = [
    counting,
    caller,
    checks,
    heavy,
    interfaces,
    scaling,
    starting,
    simulation,
    threads,
    cluster,
]

if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        text = w.save(w.generated_lines(WORDS), Path(folder, "words.txt"))
        for section in SECTIONS:
            if section.__name__ in sys.argv or all(name.endswith(".txt") for name in sys.argv[1:]):
                section(text)
