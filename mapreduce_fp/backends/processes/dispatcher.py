"""Hand calls to workers, oldest first. Unlike an executor, it can be told which worker to use."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from threading import Condition, Thread
from time import monotonic
from typing import Any, NamedTuple


class _Request(NamedTuple):
    function: Callable[[int], Any]
    worker: int | None
    future: Future[Any]


class Dispatcher:
    """Each worker is an executor of one process, and has a thread here that brings it calls."""

    def __init__(self, executors: Sequence[Executor]) -> None:
        self._waiting: list[_Request] = []
        self._is_closed = False
        self._news = Condition()
        self._threads = [
            Thread(target=self._serve, args=each, daemon=True) for each in enumerate(executors)
        ]
        for thread in self._threads:
            thread.start()

    def submit(self, function: Callable[[int], Any], worker: int | None) -> Future[Any]:
        """Call a function on a worker, with that worker's number. None means the first one free."""
        request = _Request(function, worker, Future())
        with self._news:
            self._waiting.append(request)
            self._news.notify_all()
        return request.future

    def close(self, seconds: float) -> None:
        """Start no more calls, and give those under way some time to end."""
        with self._news:
            self._is_closed = True
            self._news.notify_all()
        deadline = monotonic() + seconds
        for thread in self._threads:
            thread.join(deadline - monotonic())

    def is_finished(self) -> bool:
        return not any(thread.is_alive() for thread in self._threads)

    def _serve(self, worker: int, executor: Executor) -> None:
        while request := self._next_request(worker):
            try:
                request.future.set_result(executor.submit(request.function, worker).result())
            except BaseException as error:
                request.future.set_exception(error)
            del request  # It holds a chunk and its outcome, and the next may be long in coming.

    def _next_request(self, worker: int) -> _Request | None:
        with self._news:
            while not self._is_closed:
                for place, request in enumerate(self._waiting):
                    if request.worker in (worker, None):
                        return self._waiting.pop(place)
                self._news.wait()
        return None
