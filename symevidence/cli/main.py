"""The arguments of each command. Nothing heavy is imported until one runs."""

import argparse
import errno
import io
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from importlib import import_module
from typing import Any, NoReturn, TextIO

from .. import workers
from ..errors import InputError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def _positive(kind: Callable[[str], Any], most: float) -> Callable[[str], Any]:
    def number(text: str) -> Any:
        if not 0 < (value := kind(text)) <= most:
            raise argparse.ArgumentTypeError(f"must be above 0 and at most {most:,}, not {text}")
        return value

    number.__name__ = "whole number" if kind is int else "number"
    return number


_REFERENCE = "a result's id, jzs-t.*, pearson.*, MODEL.toml:rb, FILE.py:ID or a formula"
_MODEL = (
    "MODEL.toml, normal-gamma, location-normal, beta-binomial, gamma-poisson, two-means, two-proportions or two-rates"
)
_DATA = "--data --column --group --sheet --drop-missing"
_VALUES = {"nargs": "*", "default": [], "metavar": "NAME=VALUE"}
_OPTIONS: dict[str, dict[str, Any]] = {
    "--json": {"action": "store_true", "help": "print JSON alone"},
    "--timeout": {"type": _positive(float, 86_400), "metavar": "SECONDS"},
    "--jobs": {
        "type": _positive(int, 64),
        "metavar": "N",
        "help": "how many to work on at once (default: the cores, up to 4)",
    },
    "--given": {
        "action": "append",
        "default": [],
        "metavar": "HYPOTHESIS",
        "help": "a hypothesis, such as 'x > 0' or 'X ~ Gamma(shape=a, rate=b)'; repeat for more",
    },
    "--function": {
        "action": "append",
        "default": [],
        "metavar": "'f(x)'",
        "help": "declare an unknown function; repeat for more",
    },
    "--file": {"metavar": "CLAIMS.jsonl", "help": 'one {"id", "claim", "given"} a line'},
    "--report": {"metavar": "FILE.html", "help": "also write a page with each equation beside its verdict"},
    "--proofs": {"metavar": "FILE", "help": "also write the proofs, for recheck"},
    "--digits": {"type": int, "default": 15, "help": "significant digits (15)"},
    "--plot": {"metavar": "FILE", "help": "save a picture: .png, .pdf or .svg"},
    "--data": {"metavar": "FILE", "help": "observations: CSV, TSV, .xlsx or a bare list"},
    "--column": {"metavar": "NAME", "help": "the column of the data file"},
    "--group": {"metavar": "NAME", "help": "the column that splits --column into the model's samples"},
    "--interest": {"metavar": "'NAME = FORMULA'", "help": "another parameter of interest, or a function of them"},
    "--delta": {"required": True, "metavar": "D", "help": "the least distance from the hypothesis that matters"},
    "--target": {"metavar": "PROBABILITY", "help": "with no size given, find the least at which both are within it"},
    "--certainty": {"metavar": "PROBABILITY", "help": "the prior probability of each interval (0.99)"},
    "--sheet": {"metavar": "NAME", "help": "the sheet of an .xlsx data file"},
    "--drop-missing": {"action": "store_true", "help": "leave out missing values, and count them"},
    "--gamma": {"metavar": "CONTENT", "help": "also give the gamma-region with this posterior content"},
    "--kappa": {"help": "the caution ratio, from 0 to inf (1)"},
    "--distance": {"choices": ("evidential", "density-ratio"), "help": "for distributions (evidential)"},
    "--style": {"choices": ("document", "fragment", "macros"), "default": "document"},
    "--detail": {
        "choices": ("none", "steps", "working"),
        "default": "working",
        "help": "no proofs, the author's steps, or those with their working (working)",
    },
    "--explain": {"action": "store_true", "help": "show the working of the proof"},
    "--latex": {"choices": ("document", "fragment", "macros"), "help": "print a table, or a macro for each number"},
    "--output": {"metavar": "FILE", "help": "write here instead of to standard output"},
    "--against": {
        "required": True,
        "metavar": "REFERENCE",
        "help": _REFERENCE,
    },
    "--rtol": {"type": _positive(float, 1), "default": 1e-9, "help": "the largest relative error that passes (1e-9)"},
    "--points": {"type": _positive(int, 1_000_000), "metavar": "N", "help": "how many inputs to try"},
    "--seed": {"type": int, "default": 0, "metavar": "N"},
    "--range": {
        "action": "append",
        "default": [],
        "metavar": "NAME=LOW:HIGH",
        "help": "narrow an input, or fix it with NAME=VALUE",
    },
    "--full-range": {"action": "store_true", "help": "draw from the whole range of float64"},
    "--log": {"action": "store_true", "help": "the code returns the natural logarithm"},
    "--language": {"type": str.lower, "choices": ("python", "r", "c"), "default": "python"},
    "--name": {"metavar": "NAME", "help": "the name of the function"},
    "--map": {
        "action": "append",
        "default": [],
        "metavar": "YOURS=OURS",
        "help": "rename a parameter or a column, or give a parameter as a formula",
    },
}
_LIMITS = {
    "audit": "each step (4)",
    "prove": "each claim (10)",
    **dict.fromkeys(("verify", "show"), "each result (30)"),
    "eval": "the value of a formula (60)",
    "recheck": "the file (300)",
}
_COMMANDS: dict[str, tuple[str, dict[str, dict[str, Any]], str]] = {
    "audit": (
        "Check each equation of a paper in LaTeX, Markdown or a notebook.",
        {"files": {"nargs": "+", "metavar": "FILE", "help": "a .tex, .Rnw, .md, .Rmd, .qmd or .ipynb file"}},
        "--given --timeout --jobs --report --json",
    ),
    "verify": (
        "Check results: the catalogue's, or those in your own file.",
        {"targets": {"nargs": "*", "metavar": "ID|PREFIX|FILE.py"}},
        "--proofs --timeout --jobs --json",
    ),
    "recheck": (
        "Replay a file of proofs in the kernel, and print what it establishes.",
        {"file": {"metavar": "FILE"}},
        "--timeout --json",
    ),
    "show": (
        "Print a result with its steps.",
        {"targets": {"nargs": "+", "metavar": "ID|FILE.py"}},
        "--explain --timeout --json",
    ),
    "prove": (
        "Prove or refute a claim, or a file of claims.",
        {"claim": {"nargs": "?", "help": "such as 'exp(x) >= 1 + x' or 'Var(X) == a/b**2'"}},
        "--given --function --explain --file --timeout --jobs --json",
    ),
    "derive": (
        "Derive a model's marginal, prior, posterior, RB and BF.",
        {"model": {"metavar": "MODEL.toml"}},
        "--json",
    ),
    "eval": (
        "Give a formula's value, or a model's relative belief analysis, with certified digits.",
        {
            "subject": {"metavar": "REFERENCE|MODEL", "help": f"{_REFERENCE}; or {_MODEL}"},
            "values": _VALUES
            | {"help": "an exact value, such as 0.1, 1/3 or sqrt(2)/2; a sequence, [1,2,3]; an interval, LOW:HIGH"},
        },
        f"--given --digits --timeout {_DATA} --interest --gamma --plot --latex --json",
    ),
    "elicit": (
        "Find the hyperparameters that give intervals a stated prior probability.",
        {
            "model": {"metavar": "MODEL", "help": _MODEL},
            "values": _VALUES | {"metavar": "NAME=LOW:HIGH", "help": "for each parameter, such as mu=0:5 or sd=1:4"},
        },
        "--certainty --json",
    ),
    "bias": (
        "Give the prior probabilities of misleading evidence, or the sample size that bounds them.",
        {"model": {"metavar": "MODEL", "help": _MODEL}, "values": _VALUES | {"help": "those of eval, less the data"}},
        "--delta --target --interest --digits --plot --latex --json",
    ),
    "compare": (
        "Give the Bayes factor in favour of the first of two models.",
        {"first": {"metavar": "MODEL"}, "second": {"metavar": "MODEL"}, "values": _VALUES},
        f"{_DATA} --digits --latex --json",
    ),
    "combine": (
        "Combine several values into the one with the least worst-case regret.",
        {
            "kind": {"choices": ("bayes-factors", "odds", "probabilities", "distributions")},
            "values": {"nargs": "+", "metavar": "VALUE"},
        },
        "--kappa --distance --digits --plot --latex --json",
    ),
    "latex": (
        "Write results as LaTeX.",
        {"targets": {"nargs": "*", "metavar": "ID|PREFIX|FILE.py|MODEL.toml"}},
        "--style --detail --output",
    ),
    "gallery": (
        "Write results as Markdown with mathematics.",
        {"targets": {"nargs": "*", "metavar": "ID|PREFIX|FILE.py|MODEL.toml"}},
        "--output",
    ),
    "check": (
        "Test numeric code against a proved formula.",
        {"target": {"metavar": "FILE:FUNCTION|MODULE:FUNCTION|RESULTS.csv", "help": "a file in Python, R or C"}},
        "--against --given --rtol --points --seed --range --full-range --log --map --plot --json",
    ),
    "code": (
        "Write accurate code for a formula, in Python, R or C.",
        {"against": {"metavar": "REFERENCE", "help": _REFERENCE}},
        "--language --log --given --name --output",
    ),
    "table": (
        "Write inputs and reference values, to test code in any language.",
        {"against": {"metavar": "REFERENCE", "help": _REFERENCE}},
        "--given --points --seed --range --full-range --output",
    ),
}


def _parser(command: str | None) -> _Parser:
    if command is None:
        listing = "\n".join(f"  {name:9}{about}" for name, (about, _, _) in _COMMANDS.items())
        epilog = (
            f"commands:\n{listing}\n\nexit status: 0 all is well; "
            "1 refuted, undefined, vacuous or a failed check;\n2 bad input; 3 supported or unknown."
        )
        description = "Derive results on statistical evidence, and check every step."
        parser = _Parser(
            "symevidence",
            "%(prog)s COMMAND [--help] ...",
            description,
            epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("--version", action="store_true", help="print the version")
        return parser
    about, positionals, options = _COMMANDS[command]
    parser = _Parser(f"symevidence {command}", description=about, allow_abbrev=False)
    for name, settings in positionals.items():
        parser.add_argument(name, **settings)
    for option in options.split():
        own: dict[str, Any] = {"help": f"the time limit for {_LIMITS[command]}"} if option == "--timeout" else {}
        parser.add_argument(*(["-o"] if option == "--output" else []), option, **_OPTIONS[option] | own)
    return parser


def _run(argv: Sequence[str]) -> int:
    if not argv or argv[0].startswith("-"):
        if _parser(None).parse_args(argv or ["--help"]).version:
            print("symevidence", import_module("importlib.metadata").version("symevidence"))
        return 0
    if argv[0] not in _COMMANDS:
        # The commands are few, so a looser match serves here than among names: `proof` is two slips from `prove`.
        nearest = "".join(f" Did you mean '{name}'?" for name in get_close_matches(argv[0].lower(), _COMMANDS, n=1))
        raise InputError(f"There is no command '{argv[0]}'.{nearest} See 'symevidence --help'.")
    # A claim such as -x**2<=0 is not an option; a leading space tells argparse so.
    words = [f" {word}" if re.match(r"-(?!-|[ho]$)", word) else word for word in argv[1:]]
    arguments = _parser(argv[0]).parse_intermixed_args(words)
    if getattr(arguments, "latex", None) and arguments.json:
        raise InputError("Give --latex or --json, not both.")
    home = ".audit" if argv[0] == "audit" else ".commands"
    return int(getattr(import_module(home, __package__), argv[0])(arguments))


def _interrupt(number: int, _: object) -> NoReturn:
    workers.kill_all()
    raise KeyboardInterrupt(number)


def _discard(stream: TextIO) -> None:
    """Python flushes once more as it exits, and that must not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _refuse(message: str) -> int:
    try:
        print(f"symevidence: {import_module('symevidence.render.terminal').harmless(message)}", file=sys.stderr)
    except OSError:
        _discard(sys.stderr)
    return 2


def main(argv: Sequence[str] | None = None) -> int:
    # Python drops what is printed to a closed stream. For standard output that must be an error.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", write_through=False)
    for number in signal.Signals:
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _interrupt)
    try:
        try:
            return _run(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except InputError as error:
        return _refuse(str(error))
    except KeyboardInterrupt as interrupt:
        return 128 + int(interrupt.args[0] if interrupt.args else signal.SIGINT)
    except OSError as error:
        _discard(sys.stdout)
        if isinstance(error, BrokenPipeError):  # the reader has seen enough, as `head` has
            return 141
        if error.errno == errno.EBADF:
            return _refuse("Cannot write the output: standard output is closed.")
        is_output = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
        return _refuse(f"Cannot {'write the output' if is_output else 'go on'}: {error.strerror or error}.")
