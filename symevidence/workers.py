"""Worker processes, for work that may hang, crash or exit.

A worker is a plain subprocess, so it starts the same way on Linux, macOS and Windows and never
re-imports the caller's script, as multiprocessing would. At its time limit it says where it was and ends itself,
even from inside a C library. It uses no file and does not outlive its parent, so nothing is left however that ends.
"""

import atexit
import faulthandler
import gc
import os
import pickle
import re
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Any, BinaryIO, TypeVar

from .errors import InputError
from .pickling import dumps

Item = TypeVar("Item")
Result = TypeVar("Result")
Watch = Callable[[int], None] | None
DEFAULT_JOBS = min(os.cpu_count() or 1, 4)
_IMPORT_SECONDS = 60
_LONGEST_DUMPED_PATH = 500  # faulthandler cuts the rest
_START = "import sys; sys.path[:] = sys.argv[1:]; from symevidence.workers import serve; serve(*{!r})"
# Its input closes when the parent ends. A thread in the worker would not do: a C library can keep it from running.
_GUARD = "import os, signal, sys; signal.signal(2, signal.SIG_IGN); os.read(0, 1); os.kill(int(sys.argv[1]), 9)"

_running: set["Worker"] = set()
_replies: BinaryIO | None = None  # in a worker: marks, one a line, then an empty line and the reply, or else a dump


class Died(Exception):
    """The worker ran out of time, crashed or exited. `mark` is the last that this call gave, if any."""

    def __init__(self, dump: str, status: int, mark: int | None) -> None:
        self.timed_out, self.mark = dump.startswith("Timeout"), mark
        self._frames = re.findall(r'File "(.*)", line (\d+)', dump.rpartition("\nThread ")[2])  # the main one is last
        super().__init__("the time ran out" if self.timed_out else f"the process ended with status {status}")

    def line_in(self, path: str) -> int | None:
        """The line of this file that was running when the time ran out."""
        is_cut = len(path) > _LONGEST_DUMPED_PATH
        escaped = re.sub(r"[\0-\x1f\x7f]", lambda found: f"\\x{ord(found[0]):02x}", path[:_LONGEST_DUMPED_PATH])
        dumped = escaped.encode("ascii", "backslashreplace").decode() + "..." * is_cut
        lines = [int(line) for name, line in self._frames if name == dumped]
        # A cut path also fits the files beside it, so only the outermost call is sure to be in this one.
        return lines[-1 if is_cut else 0] if lines else None


def guard(pid: int) -> "subprocess.Popen[bytes]":
    """A watcher that ends that process when this one ends. The caller must keep it."""
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        [sys.executable, "-ISc", _GUARD, str(pid)], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
    )


class Worker:
    def __init__(self, *modules: str) -> None:
        path = [*map(os.path.abspath, sys.path), str(Path(__file__).parent.parent)]
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START.format(modules), *path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if sys.__stderr__ else subprocess.DEVNULL,
            env=os.environ | {"PYTHONHASHSEED": "0"},  # so that every run searches in the same order
        )
        self._guard = guard(self._process.pid)
        _running.add(self)

    def exchange(self, seconds: float, request: bytes, watch: Watch = None) -> bytes:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        dump, last_mark = b"", None
        with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):  # ValueError: closed by another thread
            pickle.dump((seconds, request), requests)
            requests.flush()
            while (line := replies.readline()).strip().isdigit():
                last_mark = int(line)
                if watch:
                    watch(last_mark)
            if line == b"\n":
                return bytes(pickle.load(replies))
            dump = line + replies.read()
        raise Died(dump.decode(errors="replace"), self._process.wait(), last_mark)

    def kill(self) -> None:
        self._guard.kill()
        self._process.kill()

    def close(self) -> None:
        _running.discard(self)
        self.kill()
        for process in (self._guard, self._process):
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):
                    pipe.close()


def kill_all() -> None:
    """For a signal handler: it waits for nothing, and frees every thread that waits for a worker."""
    for worker in list(_running):
        worker.kill()


class Pool:
    """Workers that are started on demand and reused."""

    def __init__(self) -> None:
        self._idle: LifoQueue[Worker] = LifoQueue()
        self._all: set[Worker] = set()
        atexit.register(self.close)

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        atexit.unregister(self.close)
        self.close()

    def close(self) -> None:
        while self._all:
            self._all.pop().close()
        self._idle = LifoQueue()

    def warm_up(self, *modules: str) -> None:
        """Start a worker, which imports these while the caller prepares its work."""
        self._all.add(worker := Worker(*modules))
        self._idle.put(worker)

    def call(self, seconds: float, function: Callable[..., Result], *args: Any, watch: Watch = None) -> Result:
        """`watch` is told of each mark that the work gives."""
        request = dumps((function, args))
        try:
            worker = self._idle.get_nowait()
        except Empty:
            self._all.add(worker := Worker())
        try:
            reply = worker.exchange(seconds, request, watch)
        except BaseException:  # whatever broke in, the next call must not get this one's reply
            self._all.discard(worker)
            worker.close()
            raise
        if worker in self._all:
            self._idle.put(worker)
        succeeded, outcome = pickle.loads(reply)
        if not succeeded:
            raise outcome
        return outcome  # type: ignore[no-any-return]

    def map(self, work: Callable[[Item], Result], items: Iterable[Item], jobs: int | None = None) -> Iterator[Result]:
        """Run `work`, which uses `call`, on several items at once. Results come in order, and few are held."""
        jobs = jobs or DEFAULT_JOBS
        threads = ThreadPoolExecutor(jobs)
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                pending.append(threads.submit(work, item))
                if len(pending) > 64 * jobs:
                    yield pending.popleft().result()
            while pending:
                yield pending[0].result()
                pending.popleft()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            if pending:
                self.close()


shared = Pool()  # for the toolkit's own work; users' code gets a pool of its own


def call_or_refuse(
    failure: str, seconds: float, function: Callable[..., Result], *args: Any, watch: Watch = None
) -> Result:
    """Work in a shared worker. If that dies, the InputError opens with `failure` and gives the cause."""
    try:
        return shared.call(seconds, function, *args, watch=watch)
    except Died as died:
        raise InputError(f"{failure}: {died}.") from None


def mark(position: int) -> None:
    """In a worker, say how far the work has come. The caller learns it if the worker dies."""
    if _replies:
        _replies.write(b"%d\n" % position)
        _replies.flush()


def serve(*modules: str) -> None:
    global _replies
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(10_000)
    gc.set_threshold(20_000)  # terms are many and form no cycles; the default spends a tenth of a short job on them
    sys.unraisablehook = lambda _: None  # a finaliser's trouble is no part of the answer
    requests, _replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the work prints must not mix with the replies, nor with JSON output
    for module in modules:
        import_module(module)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            seconds, request = pickle.load(requests)
            faulthandler.dump_traceback_later(seconds + _IMPORT_SECONDS, file=_replies, exit=True)
            try:
                function, args = pickle.loads(request)
                faulthandler.dump_traceback_later(seconds, file=_replies, exit=True)
                reply = dumps((True, function(*args)))
            except Exception as error:
                reply = dumps((False, error))
            faulthandler.cancel_dump_traceback_later()
            with suppress(OSError):
                sys.stdout.flush()
            _replies.write(b"\n" + pickle.dumps(reply))
            _replies.flush()
