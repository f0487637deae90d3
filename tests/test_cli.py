import json
import os
import shlex
import subprocess
import sys
from contextlib import suppress

import pytest
from conftest import DATA, assert_refused, run


def in_shell(command):
    line = f"{shlex.quote(sys.executable)} -m symevidence {command}"
    return subprocess.run(line, shell=True, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("arguments", "status", "verdict"),
    [
        (["x**2 >= 0"], 0, "proved"),
        (["-x**2<=0"], 0, "proved"),
        (["x > 0", "--given", "-1<x"], 1, "refuted"),
        (["f(x)*g(x, 1) == g(x, 1)*f(x)", "--function", "f(t)", "--function", "g(s, t)"], 0, "proved"),
        (["x/x == 1"], 1, "undefined"),
        (["x > 0", "--given", "1 < 0"], 1, "vacuous"),
        (["Sum(k, (k, 5, 1)) == 0"], 3, "unknown"),
        (["(x + y + z + 1)**150 > (x + y)**150 + factorial(10**9)", "--timeout", "0.01"], None, None),
    ],
)
def test_prove_answers_in_json_with_its_status(arguments, status, verdict):
    done = run("prove", *arguments, "--json")
    answer = json.loads(done.stdout)
    assert list(answer) == ["verdict", "witness", "reason", "seconds"]
    assert (done.returncode, answer["verdict"]) in (
        [(status, verdict)] if verdict else [(1, "refuted"), (3, "unknown")]
    )


def test_a_file_gets_one_answer_a_line_in_order(tmp_path):
    lines = [
        '{"id": 1, "claim": "1 < 2", "why": 0}',
        "",
        "oops",
        '{"id": "b", "claim": "1 +"}',
        "[]",
        '{"id": NaN, "claim": "1 < 2"}',
        '{"id": "c", "claim": "x > 1", "given": ["x > 0"]}',
    ]
    (path := tmp_path / "claims.jsonl").write_text("\n".join(lines))
    answers = map(json.loads, run("prove", "--file", path, "--jobs", 2, "--json").stdout.splitlines())
    assert [(a["id"], a["verdict"]) for a in answers] == [
        (1, "proved"),
        (None, "error"),
        ("b", "error"),
        (None, "error"),
        (None, "proved"),
        ("c", "refuted"),
    ]


def test_verify_selects_by_prefix_and_gives_the_fixed_keys():
    done = run("verify", "benford", "--json")
    results = json.loads(done.stdout)["results"]
    keys = "id title source verdict given statement formula steps depends_on cited witness numeric_check seconds"
    assert done.returncode == 0 and [r["id"] for r in results] == ["benford.power-law", "benford.density"]
    assert set(keys.split()) <= results[1].keys() and results[1]["formula"] == "1/(2*c*log(1/epsilon))"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["prove", "x + * 2"], "column 5"),
        (["prove", "x + 1"], "not a statement"),
        (["prove", "(" * 20_000 + "x" + ")" * 20_000], "limit"),
        (["prove", "x\x1b[2J"], "column 2"),
        (["prove", "--file", "absent.jsonl"], "absent.jsonl"),
        (["prove", "1 < 2", "--timeout", "nan"], "--timeout"),
        (["show", "normal-gama.rb"], "'normal-gamma.rb'"),
        (["prove", "Integral(exp(-x), (x, 0, inf)) == 1"], "Write oo"),
        (["verify", "model.toml"], "derive"),
        (["verify", DATA / "claims.jsonl"], "use audit"),
        (["proof", "1 < 2"], "'prove'"),
        (["combine", "odds", "2", "8", "--distance", "evidential"], "does not apply"),
        (["latex", "benford", "-o", "benford.pdf"], "pdflatex"),
        (["verfy"], "'verify'"),
        (["eval", "normal-gamma", "n=1"], "needs a value for"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_exits_2_with_one_message(arguments, words):
    done = run(*arguments)
    assert_refused(done, words)
    assert "\x1b" not in done.stderr


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "symevidence", "--help"], capture_output=True, text=True
    )
    assert "verify" in done.stdout and not any(
        name in done.stderr for name in ("sympy", "z3", "flint", "mpmath", "rich")
    )


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no device that is always full")
@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("--help > /dev/full", "No space"),
        ("prove '1 < 2' > /dev/full", "No space"),
        ("table x > /dev/full", "No space"),
        ("table x -o /dev/full", "No space"),
        ("prove '1 < 2' >&-", "closed"),
        ("--version >&-", "closed"),
    ],
)
def test_output_that_cannot_be_written_exits_2_with_one_message(command, words):
    done = in_shell(command)
    assert_refused(done, "Cannot write", words)
    assert done.stderr.count("\n") == 1


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no device that is always full")
@pytest.mark.parametrize(
    ("command", "status"),
    [("verify benford.density 2>&-", 0), ("table x -o /dev/null >&-", 0), ("verfy 2> /dev/full", 2)],
)
def test_a_stream_that_is_not_needed_may_be_closed_or_full(command, status):
    assert in_shell(command).returncode == status


def test_the_gallery_folds_no_mathematics_away():
    page = run("gallery", "benford.density").stdout
    assert "```math" in page.partition("**Proof.**")[2] and "<details" not in page


@pytest.mark.skipif(os.name != "posix", reason="it opens a POSIX terminal")
def test_a_terminal_shows_progress_and_colour():
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "symevidence", "verify", "benford.density"]
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
    shown = b""
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment) as process:
        os.close(terminal)
        with open(screen, "rb", buffering=0) as output, suppress(OSError):  # Linux ends it with an error
            while chunk := output.read(4096):
                shown += chunk
    assert process.returncode == 0 and b"Checking: 0 done" in shown and b"32mproved" in shown
