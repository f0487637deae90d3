"""Interrupt pure-Python work, such as a SymPy search, that runs too long. It needs no signals, which Windows lacks."""

import ctypes
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Interrupted(BaseException):
    """Not an Exception, so that the interrupted library does not swallow it."""


def within(seconds: float, work: Callable[[], Result]) -> Result | None:
    """The result of the work, or None if it took too long."""
    thread, lock, done = ctypes.c_ulong(threading.get_ident()), threading.Lock(), threading.Event()

    has_struck, usual_hook = False, sys.unraisablehook

    def interrupt() -> None:
        nonlocal has_struck
        wait = seconds
        while not done.wait(wait):
            wait = 0.05  # again and again, because a finaliser may swallow the exception
            with lock:
                if not done.is_set():
                    has_struck = True
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Interrupted))

    def hook(unraisable: Any) -> None:
        """The interruption may land in a finaliser, or leave a half-made object whose finaliser fails."""
        if not has_struck:
            usual_hook(unraisable)

    sys.unraisablehook = hook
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
    except Exception:
        if has_struck:  # ctypes, for one, turns the interruption into an error of its own
            return None
        raise
    finally:
        has_struck = False
        if sys.unraisablehook is hook:  # else another thread has put its own on top
            sys.unraisablehook = usual_hook
