"""How well `audit` reads: python benchmarks/papers.py FOLDER [--jobs N] [--spoil N]

FOLDER has book/clean/ and book/wrong/, with clean.jsonl and errors.jsonl beside them. Any other folder in it holds
unlabelled papers, whose alarms are listed so that they can be checked.
"""

import argparse
import json
import os
import random
import re
import tempfile
import time
from collections import Counter
from pathlib import Path

from symevidence.auditing.running import audit
from symevidence.documents.finding import passages
from symevidence.documents.passages import Mathematics

ALARMS = ("refuted", "undefined")
SLIPS = {r" \+ ": " - ", r" - ": " + ", r"\^2": "^3", r"(?<=\w)-1\b": "+1", r"\{2\}": "{3}", r"\{1\}(?=\{)": "{2}"}


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def timed(path, jobs):
    start = time.perf_counter()
    return audit(path, jobs=jobs).steps, time.perf_counter() - start


def display_at(path, line):
    """The first line of the display that holds this line."""
    starts = [p.line for p in passages(path).passages if isinstance(p, Mathematics) and p.is_display]
    return max((start for start in starts if start <= line), default=0)


def clean_pages(book, jobs, seconds):
    proved = checkable = alarms = 0
    for row in rows(book / "clean.jsonl"):
        if (path := book / "clean" / f"{row['page']}.md").exists():
            steps, taken = timed(path, jobs)
            counts = Counter(step.verdict for step in steps)
            proved, checkable = proved + min(counts["proved"], row["checkable"]), checkable + row["checkable"]
            alarms += sum(counts[verdict] for verdict in ALARMS)
            seconds.append(taken)
            print(f"  {row['page']:16} {row['checkable']:3} checkable {taken:5.1f} s  {dict(counts)}")
    print(f"Clean pages: {proved} of {checkable} checkable steps proved ({proved / checkable:.0%}), {alarms} alarms")


def wrong_pages(book, jobs, seconds):
    errors, flagged, listed = rows(book / "errors.jsonl"), 0, 0
    for path in sorted((book / "wrong").glob("*.md")):
        steps, taken = timed(path, jobs)
        seconds.append(taken)
        raised = {display_at(path, step.line) for step in steps if step.verdict in ALARMS}
        expected = set()
        for error in (error for error in errors if error["page"] == path.stem):
            displays = {display_at(path, line) for line in (error["line"], *error["also_lines"])}
            flagged, listed, expected = flagged + bool(displays & raised), listed + 1, expected | displays
            print(f"  {path.stem:16} line {error['line']:3} {'flagged' if displays & raised else 'missed'}")
        for line in sorted(raised - expected):
            print(f"  {path.stem:16} line {line:3} has an alarm that is not listed")
    print(f"Wrong pages: {flagged} of {listed} listed errors flagged ({flagged / listed:.0%})")


def spoiled(text, steps, source):
    """The text with one slip on the line of a proved step, and that line."""
    lines = text.split("\n")
    places = [
        (step.line, found, slip)
        for step in steps
        if step.verdict == "proved" and "$" not in lines[step.line - 1]
        for pattern, slip in SLIPS.items()
        for found in re.finditer(pattern, lines[step.line - 1])
        if "=" in lines[step.line - 1][: found.start()]
    ]
    line, found, slip = source.choice(places)
    lines[line - 1] = found.string[: found.start()] + slip + found.string[found.end() :]
    return "\n".join(lines), line


def spoiled_pages(book, jobs, count):
    source, caught, tried = random.Random(0), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        for page in sorted((book / "clean").glob("*.md")):
            steps, path = audit(page, jobs=jobs).steps, Path(folder, page.name)
            for _ in range(count):
                try:
                    text, line = spoiled(page.read_text(encoding="utf-8"), steps, source)
                except IndexError:  # it has no place for a slip
                    break
                path.write_text(text, encoding="utf-8")
                alarms = [step.line for step in audit(path, jobs=jobs).steps if step.verdict in ALARMS]
                caught, tried = caught + any(display_at(path, at) == display_at(path, line) for at in alarms), tried + 1
    print(f"Spoiled pages: {caught} of {tried} slips flagged in their display ({caught / tried:.0%})")


def other_papers(folder, jobs):
    for path in sorted(p for p in folder.glob("*/*") if p.suffix in (".tex", ".Rnw")):
        if r"\begin{document}" in path.read_text(encoding="utf-8"):
            steps, taken = timed(path, jobs)
            print(f"{path.name}: {len(steps)} steps in {taken:.0f} s, {dict(Counter(s.verdict for s in steps))}")
            for step in (step for step in steps if step.verdict in ALARMS):
                print(f"  line {step.line}: {step.claim} at {step.witness}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--spoil", type=int, default=0, help="how many slips to try on each clean page")
    arguments = parser.parse_args()
    os.environ["SYMEVIDENCE_CACHE"] = "off"
    times = []
    clean_pages(arguments.folder / "book", arguments.jobs, times)
    wrong_pages(arguments.folder / "book", arguments.jobs, times)
    print(f"A page takes {sorted(times)[len(times) // 2]:.1f} s at the median, and {max(times):.1f} s at most")
    if arguments.spoil:
        spoiled_pages(arguments.folder / "book", arguments.jobs, arguments.spoil)
    other_papers(arguments.folder, arguments.jobs)
