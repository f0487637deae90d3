"""An audit as one HTML page, which needs no network and has no script."""

from collections.abc import Iterator
from pathlib import Path

from ..auditing.findings import FAILURES, Audit
from ..errors import InputError, counted
from ..files import write_whole
from ..papers.steps import DEFINITION, UNREAD, Step
from .mathml import as_text, mathml
from .messages import coverage, remark
from .terminal import witness_line

# Each group's name in the page, its heading, its verdicts and what they mean.
_GROUPS = [
    ("wrong", "Wrong", FAILURES, "As it was read, each fails or has no value at the witness. Check the reading first."),
    ("open", "Not settled", ("supported", "unknown", "vacuous"), "These were read, but neither proved nor refuted."),
    ("unread", "Not read", (UNREAD,), "Nothing is known of these."),
    ("proved", "Proved", ("proved",), "Each holds as it was read, wherever what is given holds."),
    ("defined", "Definitions", (DEFINITION,), "Definitions, assumptions and approximations are not checked."),
]
_STYLE = """
:root { color-scheme: light dark; --page: #fff; --ink: #1c2024; --faint: #59636e; --rule: #d9dee3; --panel: #f5f7f9;
  --wrong: #b3261e; --open: #8a5a00; --unread: #6750a4; --proved: #1a7038; --defined: #59636e }
@media (prefers-color-scheme: dark) { :root { --page: #14171a; --ink: #e6e9ec; --faint: #a2acb7; --rule: #343b42;
  --panel: #1d2126; --wrong: #ff8a80; --open: #e8b94f; --unread: #c3b1f7; --proved: #6fd08c; --defined: #a2acb7 } }
* { box-sizing: border-box }
body { margin: 0 auto; max-width: 64rem; padding: 1.5rem 1rem 4rem; background: var(--page); color: var(--ink);
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 1.5rem; margin: 0 }
h2 { font-size: 1.2rem; margin: 2.2rem 0 0; color: var(--tone) }
summary h2 { display: inline }
details { margin-top: 2.2rem }
summary { cursor: pointer }
p { margin: .3rem 0 .8rem }
section > p, details > p, dt, .place { color: var(--faint) }
code { font: .85rem/1.5 ui-monospace, monospace; white-space: pre-wrap }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.4rem }
nav a { color: var(--tone); font-weight: 600 }
.bar { display: flex; gap: 2px; height: .6rem; margin: .8rem 0 }
.bar span { background: var(--tone); min-width: 3px; border-radius: 2px }
article { display: grid; grid-template-columns: 10rem minmax(0, 1fr); gap: .3rem 1rem; padding: .8rem;
  border-top: 1px solid var(--rule); break-inside: avoid }
#wrong article { background: var(--panel); border: 0; border-left: 4px solid var(--tone); margin: .8rem 0 }
.verdict { color: var(--tone); font-weight: 700 }
.place { display: block; font-size: .85rem }
.formula { overflow-x: auto; overflow-y: hidden; padding: .3rem 0; overflow-wrap: normal; font-size: 1.15rem;
  display: flex; flex-wrap: wrap; align-items: baseline; row-gap: .5rem }
.formula code { overflow-wrap: anywhere }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; flex: none; padding: .15rem 0 }
mtd[columnalign=left] { text-align: left; justify-items: start }
[mathvariant^=bold] { font-weight: bold }
dl { display: grid; grid-template-columns: 5rem minmax(0, 1fr); gap: .15rem .6rem; margin: .4rem 0 0;
  font-size: .9rem; align-items: start }
dd { margin: 0 }
dd code { display: inline-block; max-width: 100%; vertical-align: top; margin-right: .2em }
@media (max-width: 40rem) { article { grid-template-columns: minmax(0, 1fr); padding: .8rem .5rem }
  .place { display: inline; margin-left: .5rem } dl { grid-template-columns: 4.2rem minmax(0, 1fr) }
  .formula { font-size: 1.05rem } }
""" + "".join(f".{name} {{ --tone: var(--{name}) }}\n" for name, *_ in _GROUPS)
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""


def refuse_bad_target(path: str | Path) -> None:
    """`--report paper.tex` must not overwrite the paper."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page, so its name must end in .html; '{path}' does not.")
    if not Path(path).parent.is_dir():
        raise InputError(f"Cannot write '{path}': its folder does not exist.")


def write_report(audit: Audit, path: str | Path) -> None:
    """Write the page: each step set as mathematics beside its verdict, reading and witness, the failures first."""
    refuse_bad_target(path)
    write_whole(path, "\n".join(_page(audit)).encode(errors="backslashreplace"))


def _page(audit: Audit) -> Iterator[str]:
    first, *others = audit.files
    title = f"Audit of {as_text(first)}" + f" and {counted(len(others), 'other file')}" * bool(others)
    groups = [
        (name, heading, steps, meaning)
        for name, heading, verdicts, meaning in _GROUPS
        if (steps := [step for step in audit.steps if step.verdict in verdicts])
    ]
    yield f"{_HEAD}\n<title>{title}</title>\n<style>{_STYLE}</style>"
    yield f'<header><h1>{title}</h1><p>{coverage(audit)}</p><div class="bar" aria-hidden="true">'
    yield from (
        f'<span class="{name}" style="flex: {len(steps)}"></span>' for name, _, steps, _ in groups if name != "defined"
    )
    yield "</div><nav>"
    yield from (f'<a class="{name}" href="#{name}">{heading}: {len(steps)}</a>' for name, heading, steps, _ in groups)
    yield "</nav></header><main>"
    sections = [_section(audit, *group) for group in groups]
    sections.insert(bool(audit.failures), _warnings(audit))
    yield from sections
    yield "</main></html>\n"


def _section(audit: Audit, name: str, heading: str, steps: list[Step], meaning: str) -> str:
    content = "\n".join([f"<p>{meaning}</p>", *(_step(audit, step) for step in steps)])
    if name == "defined":
        return f'<details id="{name}" class="{name}"><summary><h2>{heading}</h2></summary>{content}</details>'
    return f'<section id="{name}" class="{name}"><h2>{heading}</h2>{content}</section>'


def _warnings(audit: Audit) -> str:
    rows = "\n".join(
        f"<article>{_standing(audit, 'warning', file, line)}<div>{as_text(message)}</div></article>"
        for file, line, message in audit.problems
    )
    meaning = "<p>Mathematics near these places may have been missed.</p>"
    return rows and f'<section id="warnings" class="open"><h2>Warnings</h2>{meaning}{rows}</section>'


def _standing(audit: Audit, word: str, file: str, line: int, label: str | None = None) -> str:
    cell = audit.cells.get((file, line))
    places = filter(
        None, [f"{Path(file).name if audit.files == [file] else file}:{line}", cell and f"cell {cell}", label]
    )
    spans = "".join(f'<span class="place">{as_text(str(place))}</span>' for place in places)
    return f'<div><span class="verdict">{as_text(word)}</span>{spans}</div>'


def _code(text: str | None) -> str:
    return f"<code>{as_text(text)}</code>" if text else ""


def _step(audit: Audit, step: Step) -> str:
    formula, (heading, reason) = mathml(step.tex), remark(step)
    details = {
        "Source": _code(" ".join(step.source.split())) * (step.verdict in (*FAILURES, UNREAD) and bool(formula)),
        "Read as": _code(step.claim),
        "Given": " ".join(map(_code, [*(f"{hypothesis}," for hypothesis in step.given[:-1]), *step.given[-1:]])),
        "Witness": _code(witness_line(step.witness)),
        heading.capitalize(): as_text(reason),
    }
    rows = "".join(f"<dt>{label}</dt><dd>{detail}</dd>" for label, detail in details.items() if detail)
    return (
        f"<article>{_standing(audit, step.verdict, step.file, step.line, step.label)}"
        f'<div><div class="formula">{formula or _code(step.source)}</div><dl>{rows}</dl></div></article>'
    )
