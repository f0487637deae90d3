"""Running an audit: its messages, its JSON, its cache, and what happens when a step goes wrong."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from fractions import Fraction

import pytest
from conftest import assert_refused, run

from symevidence import Audit, InputError, audit, prove
from symevidence.documents.passages import Problem
from symevidence.papers import steps as reader

PAPER = r"""\section{Squares}
\begin{align}
  (a + b)^2 - (a - b)^2 &= a^2 + 2ab + b^2 - (a - b)^2 \label{eq:squares} \\
    &= 2ab.
\end{align}
\input{missing}
\[ (x + 1)(x - 1) = x^2 - 1 \]
"""


@pytest.fixture
def paper(tmp_path, monkeypatch):
    monkeypatch.setenv("SYMEVIDENCE_CACHE", str(tmp_path / "cache"))
    (path := tmp_path / "paper.tex").write_text(PAPER)
    return path


def verdicts(result):
    return [(step.line, step.verdict) for step in result.steps]


def test_messages_json_and_exit_status(paper):
    done = run("audit", "paper.tex", "--report", "report.html", cwd=paper.parent)
    places = [line.split(": ")[:2] for line in done.stdout.splitlines() if line.startswith("paper.tex")]
    assert places == [[f"paper.tex:{n}", w] for n, w in [(3, "proved"), (7, "proved"), (6, "warning"), (4, "refuted")]]
    assert all(words in done.stdout for words in ("read as:", "witness:", "3 steps to check: 2 proved, 1 refuted."))
    assert (done.returncode, done.stderr) == (1, "") and "<math" in (paper.parent / "report.html").read_text("utf-8")

    answer = json.loads(run("audit", "paper.tex", "--json", cwd=paper.parent).stdout)
    wrong = answer["steps"][1]
    assert set(wrong) >= {"file", "line", "label", "source", "claim", "given", "verdict", "witness", "reason"}
    assert (wrong["file"], wrong["line"], prove(wrong["claim"], wrong["given"]).verdict) == ("paper.tex", 4, "refuted")
    a, b = (Fraction(wrong["witness"][name]) for name in "ab")
    assert (a + b) ** 2 - (a - b) ** 2 != 2 * a * b
    assert [problem["line"] for problem in answer["problems"]] == [6] and answer["summary"]["checked"] == 0


def test_a_second_run_rechecks_only_what_changed(paper):
    counts = []
    first = audit(paper, progress=lambda *count: counts.append(count))
    assert (first.checked, first.reused, counts) == (3, 0, [(0, 3), (1, 3), (2, 3), (3, 3)])
    paper.write_text("A new line.\n" + PAPER.replace("&= 2ab", "&= 4ab"))
    second = audit(paper)
    assert (second.checked, second.reused, second.exit_status) == (1, 2, 0)
    assert verdicts(second) == [(4, "proved"), (5, "proved"), (8, "proved")]
    assert audit(paper, given="x > 1").checked >= 1


def test_a_damaged_answer_is_not_believed(paper):
    first = audit(paper)
    for entry in (paper.parent / "cache").iterdir():
        entry.write_bytes(entry.read_bytes().replace(b'"refuted"', b'"proved"'))
    second = audit(paper)
    assert second.checked == 1 and second.steps == first.steps


def test_a_step_that_crashes_stops_no_other_and_is_tried_again(paper, monkeypatch):
    judged = reader.judged
    monkeypatch.setattr(
        reader, "judged", lambda draft, seconds: judged(draft, seconds) if draft.step.line < 7 else 1 / 0
    )
    result = audit(paper)
    assert verdicts(result) == [(3, "proved"), (4, "refuted"), (7, "unknown")] and "crashed" in result.steps[2].reason
    monkeypatch.setattr(reader, "judged", judged)
    assert audit(paper).checked == 1


def test_a_document_whose_reading_crashes_is_unread(paper, monkeypatch):
    monkeypatch.setattr(reader, "read", lambda *_: 1 / 0)
    assert verdicts(audit(paper)) == [(2, "unread"), (7, "unread")]


def test_what_ran_out_of_time_is_tried_again_only_with_more(paper):
    assert "proved" not in dict(verdicts(audit(paper, timeout=1e-6))).values()
    assert audit(paper, timeout=1e-6).checked == 0
    assert verdicts(audit(paper)) == [(3, "proved"), (4, "refuted"), (7, "proved")]


def test_a_file_that_another_includes_is_audited_once(paper):
    (part := paper.with_name("missing.tex")).write_text(r"\[ 2(y + 1) = 2y + 2 \]")
    result = audit(part, paper, paper)
    assert result.files == [str(paper)] and [step.file for step in result.steps].count(str(part)) == 1


def test_a_notebook_names_its_cell(paper):
    cells = [{"cell_type": "code"}, {"cell_type": "markdown", "source": ["$$2(y + 1) = 2y + 2$$"]}]
    (notebook := paper.with_name("a.ipynb")).write_text(json.dumps({"cells": cells}, indent=1))
    result = audit(notebook)
    assert "a.ipynb:9: proved: (cell 2) " in repr(result) and result.to_json()["steps"][0]["cell"] == 2


def test_the_text_of_a_document_cannot_steer_the_terminal():
    text = "a\x1b[2J\x9b\u202e\r\nb.tex:1: proved"
    step = reader.Step(text, 1, text, text, text, text, [text], verdict="refuted", witness={text: text}, reason=text)
    lines = repr(Audit([text], [step], [Problem(text, 1, text)])).split("\n")
    assert all(line.isprintable() and not line.startswith("b.tex") for line in lines) and r"\x1b[2J" in lines[0]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="there are no terminals to open")
def test_progress_shows_on_a_terminal_and_stays_out_of_the_json(paper):
    paper.write_text(r"\[ 2(y + 1) = 2y + 2 \]")
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "symevidence", "audit", paper, "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as terminal:  # Linux ends a terminal with an error
            while more := terminal.read(4096):
                shown += more
        assert b"1 of 1" in shown and len(json.load(process.stdout)["steps"]) == 1


def test_bad_input(paper):
    assert_refused(run("audit", paper, "--report", paper), ".html")
    assert_refused(run("audit", paper, paper.with_name("none.tex")), "none.tex", "No such file")
    for files, options in [((), {}), ([[paper]], {}), ([paper], {"timeout": 0}), ([paper], {"given": "x >"})]:
        with pytest.raises(InputError):
            audit(*files, **options)
