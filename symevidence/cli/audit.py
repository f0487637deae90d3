"""The `audit` command: its progress, and its messages in colour."""

import sys
from argparse import Namespace

import symevidence as api

from ..render import messages
from ..render.page import refuse_bad_target
from .output import emit, emit_json, waiting

_COLOURS = {"proved": "green", "refuted": "red", "undefined": "red", "unread": "magenta"}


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
    with waiting("Auditing") as tell:

        def progress(done: int, total: int) -> None:
            tell(f"{done} of {total} steps")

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
