"""Pickling for another process: code goes by name if that process can import it, and otherwise whole.

cloudpickle alone takes every module in `sys.modules` to be importable. One that was loaded by its path is not, nor
are the tests under pytest's importlib mode, and the name may even lead to another file.
"""

import io
import os
import sys
from contextlib import ExitStack
from functools import cache, lru_cache
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from .errors import InputError

_CACHED_FUNCTION = type(cache(len))
_registry_lock = Lock()  # cloudpickle has one list, for the whole process, of the modules that go whole


def dumps(thing: Any) -> bytes:
    with _registry_lock, ExitStack() as undo, io.BytesIO() as file:
        try:
            _Pickler(file, undo).dump(thing)
        except Exception as error:
            raise InputError(
                f"The code cannot be sent to a worker process ({error}). Name its file instead of passing it."
            ) from None
        return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, undo: ExitStack) -> None:
        super().__init__(file)
        self._undo = undo

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, ModuleType) and not _is_importable(thing):
            loading = ("__builtins__", "__loader__", "__spec__")
            return ModuleType, (thing.__name__,), {k: v for k, v in vars(thing).items() if k not in loading}
        if isinstance(thing, FunctionType | type | _CACHED_FUNCTION):
            home = sys.modules.get(thing.__module__)
            goes_whole = home is None or not _is_importable(home)
            if goes_whole and isinstance(thing, _CACHED_FUNCTION):
                return lru_cache(**thing.cache_parameters()), (thing.__wrapped__,)
            if goes_whole and home and home.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(home)
                self._undo.callback(cloudpickle.unregister_pickle_by_value, home)
        return super().reducer_override(thing)


def _is_importable(module: ModuleType) -> bool:
    """Whether a new process with this `sys.path` gets the same module by its name."""
    name, file = module.__name__, getattr(module, "__file__", None) or ""
    if name.partition(".")[0] in (__package__, "__main__"):
        return name != "__main__"
    folders = None
    if package := name.rpartition(".")[0]:
        if package not in sys.modules or not _is_importable(sys.modules[package]):
            return False
        if not file.endswith(".py"):  # compiled, or made by its package
            return True
        folders = getattr(sys.modules[package], "__path__", [])
    specs = (finder.find_spec(name, folders) for finder in sys.meta_path if hasattr(finder, "find_spec"))
    if (spec := next(filter(None, specs), None)) is None:
        return False
    return not spec.has_location or os.path.realpath(spec.origin or "") == os.path.realpath(file)
