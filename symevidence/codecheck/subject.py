"""The code under test. It runs in a worker of its own, which imports no numeric library and changes no setting."""

import importlib
import importlib.util
import inspect
import io
import math
import os
import pickle
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from .. import workers
from ..errors import InputError, suggestion
from ..pickling import dumps
from . import foreign

CALL_SECONDS = 5.0
_IMPORT_SECONDS, _BATCH_SECONDS, _BATCH_SIZE = 60.0, 0.25, 1000


class Trouble(NamedTuple):
    """What came back instead of a number."""

    kind: str
    text: str


Answer = float | Trouble


class Conversion(NamedTuple):
    """How a parameter's value comes from the inputs. It is None where there is none."""

    inputs: frozenset[str]
    value: Callable[[Mapping[str, float]], float | None]


def _copy_of(name: str) -> Conversion:
    return Conversion(frozenset([name]), itemgetter(name))


@cache
def _function(target: str | bytes) -> Callable[..., Any]:
    try:
        return pickle.loads(target) if isinstance(target, bytes) else _imported(target)  # type: ignore[no-any-return]
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        label = target if isinstance(target, str) else "the function"
        advice = ". Install symevidence in your code's environment." if isinstance(error, ModuleNotFoundError) else ""
        raise InputError(f"Cannot import {label}: {type(error).__name__}: {error}{advice}") from None


def _imported(target: str) -> Any:
    place, _, name = target.rpartition(":")
    if not place or not name:
        raise InputError(f"Expected FILE.py:FUNCTION, MODULE:FUNCTION or a results file, not '{target}'.")
    is_foreign = foreign.language_of(place) != "python"
    if (is_foreign or place.endswith(".py")) and not Path(place).is_file():
        raise InputError(f"There is no file '{place}'.")
    if is_foreign:
        return foreign.loaded(Path(place), name)
    sys.path.insert(0, str(Path(place).resolve().parent) if place.endswith(".py") else os.getcwd())
    if not place.endswith(".py"):
        module = importlib.import_module(place)
    else:
        spec = importlib.util.spec_from_file_location("code_under_test", place)
        assert spec and spec.loader
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    function: Any = module
    for part in name.split("."):
        function = getattr(function, part, None)
    if not callable(function):
        raise InputError(f"'{place}' has no function '{name}'.{suggestion(name, dir(module))}")
    return function


def _parameters(target: str | bytes) -> list[tuple[str, bool, int]]:
    if isinstance(function := _function(target), foreign.Foreign):
        return [(name, needed, inspect.Parameter.KEYWORD_ONLY) for name, needed in function.parameters.items()]
    try:
        return [(p.name, p.default is p.empty, int(p.kind)) for p in inspect.signature(function).parameters.values()]
    except ValueError:
        raise InputError("The function does not show its parameters' names; wrap it in a lambda that does.") from None


def _answer(function: Callable[..., Any], args: list[float], keywords: dict[str, float]) -> Answer:
    try:
        value = function(*args, **keywords)
    except BaseException as error:
        return Trouble(
            "exit" if isinstance(error, SystemExit) else "exception", f"{type(error).__name__}: {error}"[:200]
        )
    try:
        value = value.item() if getattr(value, "size", None) == 1 else value  # a NumPy scalar, or an array of one
        if not isinstance(value, bool | str | bytes | complex):
            return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf
    except (TypeError, ValueError):
        pass
    return Trouble("not a number", repr(value)[:80])


def _batch(target: str | bytes, calls: list[tuple[list[float], dict[str, float]]]) -> list[Answer]:
    """As many answers as come quickly. The mark tells which call was running, should the worker die."""
    function, answers, deadline = _function(target), list[Answer](), time.monotonic() + _BATCH_SECONDS
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(record=True):
        for position, call in enumerate(calls):
            workers.mark(position)
            answers.append(_answer(function, *call))
            if time.monotonic() > deadline:
                break
    return answers


class Subject:
    """A function, by its place or as an object. `names` maps its parameters to the reference's inputs."""

    def __init__(self, target: str | Callable[..., Any], names: Mapping[str, str], pool: workers.Pool) -> None:
        self.label = target.rpartition(":")[2] if isinstance(target, str) else getattr(target, "__name__", "function")
        self._target = target if isinstance(target, str) else dumps(target)
        self._pool, self._names, self.deaths = pool, dict(names), 0
        self._parameters = self._started()
        self._bound: dict[str, Conversion] = {}
        self._partial: list[Conversion] = []

    def _started(self) -> list[tuple[str, bool, int]]:
        try:
            return self._pool.call(_IMPORT_SECONDS, _parameters, self._target)
        except workers.Died as died:
            raise InputError(f"Cannot import {self.label}: {died}.") from None

    def bind(self, inputs: list[str], usual: list[str], converted: Mapping[str, Conversion]) -> list[str]:
        """The inputs that the function takes. With **keywords it takes the usual ones as well."""
        kinds, mapped = (
            inspect.Parameter,
            {name: _copy_of(ours) for name, ours in self._names.items() if ours in inputs},
        )
        mapped |= converted
        for name, is_required, kind in self._parameters:
            if kind == kinds.VAR_KEYWORD:
                used = {ours for conversion in (mapped | self._bound).values() for ours in conversion.inputs}
                self._bound |= mapped | {ours: _copy_of(ours) for ours in usual if ours not in used | mapped.keys()}
            elif kind == kinds.VAR_POSITIONAL:
                continue
            elif name in mapped or name in inputs and name not in self._names:
                self._bound[name] = mapped.get(name) or _copy_of(name)
            elif is_required or name in self._names:
                nearest = suggestion(self._names.get(name, name), inputs)
                advice = f"The inputs are {', '.join(inputs)}; map a name with --map {name}=INPUT."
                raise InputError(f"The parameter '{name}' of {self.label} is not an input.{nearest} {advice}")
        for name in self._names.keys() - self._bound.keys():
            raise InputError(f"{self.label} has no parameter '{name}'.")
        self._partial = list(converted.values())
        return [name for name in inputs if any(name in conversion.inputs for conversion in self._bound.values())]

    def takes(self, point: Mapping[str, float]) -> bool:
        return all(conversion.value(point) is not None for conversion in self._partial)

    def call_for(self, point: Mapping[str, float]) -> tuple[list[float], dict[str, float]]:
        keywords = {name: x for name, conversion in self._bound.items() if (x := conversion.value(point)) is not None}
        positional = [
            name for name, _, kind in self._parameters if kind == inspect.Parameter.POSITIONAL_ONLY and name in keywords
        ]
        return [keywords.pop(name) for name in positional], keywords

    def answers(self, points: list[dict[str, float]]) -> Iterator[Answer]:
        """In order. They stop early once the function has hung, or has ended its process a few times."""
        position, known = 0, dict[int, Trouble]()
        while position < len(points) and (self.deaths < 3 or known):
            if position in known:
                yield known.pop(position)
                position += 1
                continue
            calls = list(map(self.call_for, points[position : min(known, default=position + _BATCH_SIZE)]))
            try:
                found = self._pool.call(CALL_SECONDS + _BATCH_SECONDS, _batch, self._target, calls)
            except workers.Died as died:
                known[position + (died.mark or 0)] = (
                    Trouble("hang", f"no answer in {CALL_SECONDS:g} s")
                    if died.timed_out
                    else Trouble("exit", str(died))
                )
                self.deaths += 3 if died.timed_out else 1
                self._started()
            else:
                yield from found
                position += len(found)
