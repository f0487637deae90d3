"""Interrupt pure-Python work, such as a SymPy search, that runs too long. It needs no signals, so it works on Windows."""

import ctypes
import threading
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


class _Interrupted(BaseException):
    """Not an Exception, so that the interrupted library does not swallow it."""


def within(seconds: float, work: Callable[[], Result]) -> Result | None:
    """The result of the work, or None if it took too long."""
    thread, lock, done = ctypes.c_ulong(threading.get_ident()), threading.Lock(), threading.Event()

    def interrupt() -> None:
        with lock:
            if not done.is_set():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Interrupted))

    timer = threading.Timer(max(seconds, 0.001), interrupt)
    timer.daemon = True
    try:
        try:
            timer.start()
            return work()
        finally:
            with lock:
                done.set()
            timer.cancel()
    except _Interrupted:
        return None
