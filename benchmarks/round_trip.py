"""Audit the catalogue's own LaTeX, and then again with one sign changed in each of some proved lines."""

import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import symevidence

ALARMS = ("refuted", "undefined")


def with_a_sign_changed(line: str, draw: random.Random) -> str | None:
    """In the last side of the line's last relation, so that the change is in the step that was proved."""
    formula = line.partition("&& \\text")[0].partition("\\qquad")[0]
    signs = [
        found.start() for found in re.finditer(r"(?<= )[-+](?= )", formula) if found.start() > formula.rfind(" = ")
    ]
    if not signs or "$" in line:
        return None
    place = draw.choice(signs)
    return line[:place] + "+-"[line[place] == "+"] + line[place + 1 :]


def main(changes: int = 30, seed: int = 1) -> None:
    lines, draw, outcomes = symevidence.latex().splitlines(), random.Random(seed), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        (paper := Path(folder) / "catalogue.tex").write_text("\n".join(lines))
        clean = symevidence.audit(paper)
        print(dict(clean.counts))
        proved = sorted({step.line for step in clean.steps if step.verdict == "proved"})
        spoilt = [(number, text) for number in proved if (text := with_a_sign_changed(lines[number - 1], draw))]
        for number, text in draw.sample(spoilt, min(changes, len(spoilt))):
            paper.write_text("\n".join([*lines[: number - 1], text, *lines[number:]]))
            steps = symevidence.audit(paper).steps
            alarms = {step.line for step in steps if step.verdict in ALARMS}
            outcome = "flagged" if alarms == {number} else "also elsewhere" if number in alarms else "missed"
            outcomes["only elsewhere" if alarms and outcome == "missed" else outcome] += 1
            if outcome != "flagged":
                print(number, text, sorted(alarms), [(s.verdict, s.reason) for s in steps if s.line == number])
    print(dict(outcomes))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
