"""Worker processes, for work that may hang, crash or exit.

A worker is a plain subprocess, so it starts the same way on Linux, macOS and Windows and never
re-imports the caller's script, as multiprocessing would. At its time limit it writes down where it was
and ends itself, even from inside a C library, and even if its parent has gone.
"""

import atexit
import faulthandler
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Any, TypeVar

import cloudpickle

Item = TypeVar("Item")
Result = TypeVar("Result")
DEFAULT_JOBS = min(os.cpu_count() or 1, 4)
_START = "import sys; sys.path[:] = sys.argv[2:]; from symevidence.workers import serve; serve(sys.argv[1])"


class Died(Exception):
    """The worker ran out of time, crashed or exited."""

    def __init__(self, dump: str, status: int) -> None:
        self.timed_out = dump.startswith("Timeout")
        self.frames = [(path, int(line)) for path, line in re.findall(r'File "(.*)", line (\d+)', dump)]
        super().__init__("the time ran out" if self.timed_out else f"the process ended with status {status}")


class Worker:
    def __init__(self) -> None:
        handle, name = tempfile.mkstemp(prefix="symevidence-")
        os.close(handle)
        self._dump = Path(name)
        path = [*map(os.path.abspath, sys.path), str(Path(__file__).parent.parent)]
        command = [sys.executable, "-c", _START, name, *path]
        environment = os.environ | {"PYTHONHASHSEED": "0"}  # so that every run searches in the same order
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)

    def call(self, seconds: float, function: Callable[..., Result], *args: Any) -> Result:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        request = cloudpickle.dumps((function, args))
        try:
            pickle.dump((seconds, request), requests)
            requests.flush()
            succeeded, outcome = pickle.load(replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            status = self._process.wait()
            raise Died(self._dump.read_text(errors="replace") if self._dump.exists() else "", status) from None
        if not succeeded:
            raise outcome
        return outcome  # type: ignore[no-any-return]

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self._dump.unlink(missing_ok=True)

    def close(self) -> None:
        self.stop()
        with suppress(OSError):
            self._process.communicate()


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
            self._all.pop().stop()
        self._idle = LifoQueue()

    def call(self, seconds: float, function: Callable[..., Result], *args: Any) -> Result:
        try:
            worker = self._idle.get_nowait()
        except Empty:
            self._all.add(worker := Worker())
        try:
            return worker.call(seconds, function, *args)
        except (Died, KeyboardInterrupt):
            self._all.discard(worker)
            worker.close()
            raise
        finally:
            if worker in self._all:
                self._idle.put(worker)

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


def serve(dump_path: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(10_000)
    sys.unraisablehook = lambda _: None  # a time limit may strike inside a finaliser
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what the work prints must not mix with the replies, nor with JSON output
    with open(dump_path, "w") as dump, suppress(EOFError, BrokenPipeError):
        while True:
            seconds, request = pickle.load(requests)
            faulthandler.dump_traceback_later(seconds + _IMPORT_SECONDS, file=dump, exit=True)
            try:
                function, args = pickle.loads(request)
                faulthandler.dump_traceback_later(seconds, file=dump, exit=True)
                reply = cloudpickle.dumps((True, function(*args)))
            except Exception as error:
                reply = cloudpickle.dumps((False, error))
            faulthandler.cancel_dump_traceback_later()
            sys.stdout.flush()
            replies.write(reply)
            replies.flush()


_IMPORT_SECONDS = 60
