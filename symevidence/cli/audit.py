"""The `audit` command: its progress, and its messages in colour."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import symevidence as api

from ..render import messages
from ..render.page import refuse_bad_target
from .output import emit, emit_json

_COLOURS = {"proved": "green", "refuted": "red", "undefined": "red", "unread": "magenta"}


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "{task.description}", BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("Reading", total=None)
        yield lambda done, total: display.update(
            task, description=f"Checking: {done} of {total} steps", completed=done, total=total
        )


def _print_in_colour(result: "api.Audit") -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False, soft_wrap=True)
    for place, word, text in messages.messages(result):
        console.print(Text.assemble(f"{place}: ", (word, f"bold {_COLOURS.get(word, 'yellow')}"), f": {text}"))
    emit(f"\n{messages.summary(result)}")


def audit(arguments: Namespace) -> int:
    if arguments.report is not None:
        refuse_bad_target(arguments.report)  # before the work, which may take minutes
    given = [hypothesis.strip() for hypothesis in arguments.given]
    timeout = {"timeout": arguments.timeout} if arguments.timeout else {}
    with _progress() as progress:
        result = api.audit(*arguments.files, given=given, jobs=arguments.jobs, progress=progress, **timeout)
    if arguments.report is not None:
        api.write_report(result, arguments.report)
    if arguments.json:
        emit_json(result.to_json(), indent=2)
    elif sys.stdout.isatty():
        _print_in_colour(result)
    else:
        emit(messages.described(result))
    return result.exit_status
