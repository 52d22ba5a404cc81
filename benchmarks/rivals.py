"""Each workload as each peer's documentation would write it, combiner included.

A peer is a context manager that starts its engine on 2 cores, and gives jobs by kind:
"sum" (path, mapper), "index" (path), "join" (tables) and "pagerank" or "broadcast" (links).
"""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from operator import add, itemgetter
from pathlib import Path

import toolz
import workloads
from workloads import ROUNDS, postings

first = itemgetter(0)


def add_value(total, pair):
    return total + pair[1]


def add_document(documents, pair):
    documents = documents or set()
    documents.add(pair[1])
    return documents


def union(a, b):
    return a | b


def reduceby(path, mapper):
    with open(path, encoding="utf-8") as lines:
        return list(toolz.reduceby(first, add_value, toolz.mapcat(mapper, lines), 0).items())


def pagerank_loop(links):
    def one_round(ranks):
        received = defaultdict(float)
        for link in links:
            for page, share in workloads.shares(link, ranks):
                received[page] += share
        return received

    return workloads.broadcasting(links, one_round)


def bag_of(path):
    import dask.bag

    return dask.bag.read_text(path, blocksize=os.path.getsize(path) // 4 + 1)


def foldby(path, mapper):
    return bag_of(path).map(mapper).flatten().foldby(first, add_value, 0, add, 0).compute()


def frequencies(path):
    return bag_of(path).str.split().flatten().frequencies().compute()


@contextmanager
def dask_bag():
    import dask.bag

    def index(path):
        found = bag_of(path).map(postings).flatten().foldby(first, add_document, None, union)
        return found.starmap(lambda word, documents: (word, sorted(documents))).compute()

    def join(tables):
        orders, customers = tables
        joined = dask.bag.from_sequence(orders, npartitions=4).join(customers, first)
        return joined.starmap(lambda right, left: (left[0], (left[1], right[1]))).compute()

    def pagerank(links):
        """A bag has no join of two large sides, so its ranks are always broadcast."""

        def one_round(ranks):
            sent = graph.map(workloads.shares, dask.delayed(ranks, traverse=False)).flatten()
            return sent.foldby(first, add_value, 0, add, 0).compute()

        graph = dask.bag.from_sequence(links, npartitions=2)
        return workloads.broadcasting(links, one_round)

    pool = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))
    with pool, dask.config.set({"pool": pool, "multiprocessing.chunksize": 1}):
        yield {
            "sum": foldby,
            "index": index,
            "join": join,
            "pagerank": pagerank,
            "broadcast": pagerank,
        }


def start_spark():
    from pyspark import SparkConf, SparkContext

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": "4g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        "spark.executorEnv.PYTHONPATH": str(Path(__file__).parent),
    }
    return SparkContext("local[2]", "benchmark", conf=SparkConf().setAll(list(settings.items())))


@contextmanager
def pyspark():
    def total(path, mapper):
        return spark.textFile(path, 2).flatMap(mapper).reduceByKey(add).collect()

    def index(path):
        found = spark.textFile(path, 2).flatMap(postings)
        sets = found.combineByKey(lambda d: {d}, lambda s, d: s.add(d) or s, union)
        return sets.mapValues(sorted).collect()

    def join(tables):
        return spark.parallelize(tables[0], 2).join(spark.parallelize(tables[1], 2), 2).collect()

    def pagerank(links):
        def shares(pair):
            page, (targets, rank) = pair
            return [(page, 0.0), *[(target, rank / len(targets)) for target in targets]]

        count, graph = len(links), spark.parallelize(links, 2).partitionBy(2).cache()
        ranks = graph.mapValues(lambda _: 1 / count)
        for _ in range(ROUNDS):
            received = graph.join(ranks, 2).flatMap(shares).reduceByKey(add, 2)
            ranks = received.mapValues(lambda total: 0.15 / count + 0.85 * total)
        return ranks.collect()

    def broadcast(links):
        def one_round(ranks):
            shared = spark.broadcast(ranks)
            sent = graph.flatMap(lambda link: workloads.shares(link, shared.value))
            return sent.reduceByKey(add).collect()

        graph = spark.parallelize(links, 2).cache()
        return workloads.broadcasting(links, one_round)

    with start_spark() as spark:
        yield {
            "sum": total,
            "index": index,
            "join": join,
            "pagerank": pagerank,
            "broadcast": broadcast,
        }


@contextmanager
def mrjob():
    import mrjob.job  # noqa: F401 (fail now if it is missing)

    def run(kind, path, runner="local"):
        script = Path(__file__).with_name("mrjob_jobs.py")
        arguments = ["--kind", kind, "-r", runner, "--num-cores", "2", "--no-conf", "-q", path]
        bootstrap = ["--no-bootstrap-mrjob", "--python-bin", sys.executable]
        done = subprocess.run(
            [sys.executable, script, *arguments, *bootstrap],
            env={**os.environ, "PYTHONPATH": str(script.parent)},
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
        return [tuple(map(json.loads, line.split("\t"))) for line in done.stdout.splitlines()]

    def on_rows(kind, rows):
        return run(kind, workloads.save(map(json.dumps, rows), Path(folder, "rows")))

    def join(tables):
        return on_rows("join", [(side, *row) for side, rows in enumerate(tables) for row in rows])

    with tempfile.TemporaryDirectory() as folder:
        yield {
            "sum": lambda path, mapper: run(mapper.__name__, path),
            "index": lambda path: run("index", path),
            "join": join,
            "pagerank": lambda links: on_rows("pagerank", [(*link, len(links)) for link in links]),
        }


PEERS = {"dask.bag": dask_bag, "PySpark": pyspark, "mrjob": mrjob}
