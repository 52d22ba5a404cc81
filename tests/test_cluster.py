"""What is particular to a Dask cluster. The shared suites run on one too."""

import os
import subprocess
import sys
import threading
import time
from collections import Counter
from operator import add

import pytest
from conftest import cluster_client
from oracle import A, same, words

from mapreduce_fp import (
    MapReduceError,
    group_step,
    map_step,
    mapreduce,
    pipeline,
    read_lines,
    reduce_step,
    using_backend,
)
from mapreduce_fp.backends.rounds import Piece
from mapreduce_fp.backends.routing import Report, split_task


def tasks_left(client):
    for _ in range(100):
        if not (left := client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))):
            break
        time.sleep(0.05)
    return left


def test_the_workers_hash_strings_differently(client):
    assert len(set(client.run(hash, "word").values())) == 2


def test_a_finished_or_failed_job_leaves_nothing_and_the_client_open(client):
    assert mapreduce(same, add, 0, A(1, 2), backend=client) == A(3)
    assert tasks_left(client) == 0
    with pytest.raises(ZeroDivisionError) as still_held:
        mapreduce(same, lambda value, _: 1 / value, 0, [*A(0), ("b", 1)], backend=client)
    assert tasks_left(client) == 0
    assert still_held.value.__notes__ and client.submit(int).result() == 0


def test_middle_results_never_reach_the_client(client):
    caller = os.getpid()

    def unpack(n):
        assert os.getpid() != caller
        return Parcel(n)

    class Parcel:
        def __init__(self, n):
            self.n = n

        def __reduce__(self):
            return (unpack, (self.n,))

    job = pipeline(
        map_step(lambda n: [(n % 3, Parcel(n))]),
        group_step(lambda key, parcels: [("all", parcel) for parcel in parcels]),
        reduce_step(lambda parcel, total: parcel.n + total, 0),
    )
    assert job(range(10), backend=client) == [("all", 45)]


@pytest.mark.parametrize("side", ["map", "reduce"])
def test_a_killed_worker_leaves_the_answer_exact(tmp_path, side):
    def die_once(now):
        if now and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)

    def mapper(n):
        die_once(side == "map" and n == 150)
        return [(word, n) for word in {f"w{n % 7}", f"w{n % 11}", f"w{n % 13}"}]

    def reducer(value, so_far):
        die_once(side == "reduce")
        return [value, *so_far]

    with cluster_client() as client, using_backend(client, chunk_size=20):
        result = mapreduce(mapper, reducer, [], range(200))
    assert (tmp_path / "died").exists()
    assert sorted(result) == sorted(mapreduce(mapper, reducer, [], range(200)))


def test_a_missing_file_or_module_is_named(client, tmp_path, monkeypatch):
    (tmp_path / "gone.txt").write_text("a b", encoding="utf-8")
    lines = read_lines(tmp_path / "gone.txt")
    assert mapreduce(words, add, 0, lines, backend=client) == [("a", 1), ("b", 1)]
    lines.spans = (lines.spans[0]._replace(path=str(tmp_path / "elsewhere")),)
    monkeypatch.setattr(type(lines), "shared", True)  # As if only the client had the file.
    with pytest.raises(MapReduceError, match=r"(?s)gone\.txt' cannot be read.*On the worker"):
        mapreduce(words, add, 0, lines, backend=client)

    (tmp_path / "only_here.py").write_text("KEY = 1", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    import only_here

    with pytest.raises(MapReduceError, match="cannot import the module 'only_here'"):
        mapreduce(lambda n: [(only_here.KEY, n)], add, 0, [1], backend=client)


def test_a_worker_without_the_library_is_named(client):
    hide = "import sys; sys.modules['mapreduce_fp'] = None; from dask.__main__ import main; main()"
    options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    known = set(client.nthreads())
    start = [sys.executable, "-c", hide, "worker", client.scheduler.address, "--no-nanny"]
    with subprocess.Popen([*start, *options], stderr=subprocess.DEVNULL) as worker:
        try:
            client.wait_for_workers(3, timeout=60)
            [bare] = set(client.nthreads()) - known
            with pytest.raises(MapReduceError, match=f"mapreduce_fp is not installed .* on {bare}"):
                mapreduce(same, add, 0, A(1), backend=client)
            client.retire_workers([bare], close_workers=True)
        finally:
            worker.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
def test_the_shuffle_is_ten_times_the_clients_peak_memory(client, python):
    script = """
        import re, sys
        from distributed import Client
        from mapreduce_fp import mapreduce, using_backend
        with Client(sys.argv[1]) as client, using_backend(client):
            sizes = mapreduce(
                lambda n: [(n % 100, bytes(10**6))], lambda v, n: len(v) + n, 0, range(1500)
            )
        with open("/proc/self/status", encoding="ascii") as status:
            print(sum(dict(sizes).values()), re.search(r"VmHWM:\\s*(\\d+)", status.read())[1])
    """
    shuffled, peak_kilobytes = map(int, python(script, client.scheduler.address).stdout.split())
    assert shuffled == 1500 * 10**6 > 10 * 1024 * peak_kilobytes


def test_the_command_on_an_existing_and_on_its_own_cluster(client, command, tmp_path):
    text = "to be or not to be"
    (tmp_path / "in.txt").write_text(text, encoding="utf-8")
    (tmp_path / "job.py").write_text(
        "from mapreduce_fp.demo import word_count as job", encoding="utf-8"
    )
    expected = "".join(f'["{word}", {n}]\n' for word, n in Counter(text.split()).items())
    for backend in (client.scheduler.address, "dask"):
        done = command("run", "job.py", "in.txt", "--backend", backend, "--workers", 2)
        assert (done.stdout, done.stderr) == (expected, "")


def test_a_local_cluster_listens_only_on_loopback():
    psutil = pytest.importorskip("psutil")

    from mapreduce_fp.backends.cluster import connect

    with connect(None, 1):
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [s for p in family if p.status() != "zombie" for s in p.net_connections()]
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}


def test_a_cluster_on_another_python_is_sent_no_code(client, monkeypatch):
    versions = client.get_versions()
    versions["scheduler"]["host"]["python"] = "3.10.4.final.0"
    monkeypatch.setattr(client, "get_versions", lambda: versions)
    monkeypatch.setattr(client, "run_on_scheduler", None)
    with pytest.raises(MapReduceError, match=r"the scheduler runs Python 3\.10"):
        mapreduce(same, add, 0, A(1), backend=client)


def test_an_adaptive_cluster_may_start_with_no_workers():
    from mapreduce_fp.backends.cluster import connect

    with connect(None, 0) as client:
        client.cluster.adapt(minimum=0, maximum=1, interval="100ms", wait_count=50)
        assert mapreduce(same, add, 0, A(1, 2), backend=client) == A(3)


def test_a_job_says_so_when_every_worker_has_left(monkeypatch, capsys, tmp_path):
    from mapreduce_fp.backends import cluster

    def mapper(_):
        (tmp_path / "started").touch()
        time.sleep(60)

    def leave():
        while not (tmp_path / "started").exists():
            time.sleep(0.05)
        client.cluster.scale(0)

    with cluster.connect(None, 1) as client:
        monkeypatch.setattr(cluster, "_SECONDS_TO_WAIT", 1)
        threading.Thread(target=leave).start()
        with pytest.raises(MapReduceError, match="no workers"):
            map_step(mapper)([1], backend=client)
    assert "Waiting for one" in capsys.readouterr().err


def test_a_chunk_that_is_mapped_again_may_give_its_keys_in_another_order():
    report, numbers, edges = Report(["a", "b"], [1, 1]), [0, 1], [1, 2]
    parts = split_task(edges, Piece(["b", "a"], [[2], [1]]), numbers, report).outputs
    assert parts == [Piece(["a"], [[1]]), Piece(["b"], [[2]])]
    with pytest.raises(MapReduceError, match="the new key 'c'"):
        split_task(edges, Piece(["a", "c"], [[1], [3]]), numbers, report)
