"""Printing: JSON, text, coloured verdicts and progress."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, TypeVar

from ..files import write_whole
from ..render.terminal import harmless

Item = TypeVar("Item")
_COLOURS = {0: "green", 1: "red", 2: "red", 3: "yellow"}


def emit_json(value: Any, indent: int | None = None) -> None:
    print(json.dumps(value, indent=indent, allow_nan=False), flush=True)


def emit(text: str, path: str | None = None) -> None:
    if path is None:
        print(harmless(text.removesuffix("\n")))
    else:
        write_whole(path, text.encode())


def headline(word: str, status: int, rest: str) -> None:
    """A verdict, coloured on a terminal, and what it is about."""
    if not sys.stdout.isatty():
        print(harmless(f"{word:9} {rest}"), flush=True)
        return
    from rich.console import Console
    from rich.text import Text

    Console(highlight=False, soft_wrap=True).print(
        Text.assemble((f"{word:9}", f"bold {_COLOURS[status]}"), f" {harmless(rest)}")
    )


@contextmanager
def waiting(what: str) -> Iterator[Callable[[str], None]]:
    """Show on standard error that work goes on, and for how long, if someone is watching. It can be told the stage."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "{task.description}", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task(what, total=None)
        yield lambda stage: display.update(task, description=f"{what}: {stage}")


def with_progress(items: Iterable[Item], what: str) -> Iterator[Item]:
    """Count while waiting for the next item."""
    iterator = iter(items)
    for done in count():
        with waiting(f"{what}: {done} done"):
            if (item := next(iterator, None)) is None:
                return
        yield item
