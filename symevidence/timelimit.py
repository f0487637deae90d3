"""Interrupt pure-Python work, such as a SymPy search, that runs too long. It needs no signals, which Windows lacks."""

import ctypes
import threading
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


class Interrupted(BaseException):
    """Not an Exception, so that the interrupted library does not swallow it."""


def within(seconds: float, work: Callable[[], Result]) -> Result | None:
    """The result of the work, or None if it took too long."""
    thread, lock, done = ctypes.c_ulong(threading.get_ident()), threading.Lock(), threading.Event()

    def interrupt() -> None:
        wait = seconds
        while not done.wait(wait):
            wait = 0.05  # again and again, because a finaliser may swallow the exception
            with lock:
                if not done.is_set():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Interrupted))

    try:
        try:
            threading.Thread(target=interrupt, daemon=True).start()
            return work()
        finally:
            with lock:
                done.set()
    except Interrupted:
        done.set()
        return None
