import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import assert_refused, run


@pytest.mark.parametrize(
    ("arguments", "status", "verdict"),
    [
        (["x**2 >= 0"], 0, "proved"),
        (["-x**2<=0"], 0, "proved"),
        (["x > 0", "--given", "-1<x"], 1, "refuted"),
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
        '{"id": "c", "claim": "x > 1", "given": ["x > 0"]}',
    ]
    (path := tmp_path / "claims.jsonl").write_text("\n".join(lines))
    answers = map(json.loads, run("prove", "--file", path, "--jobs", 2, "--json").stdout.splitlines())
    assert [(a["id"], a["verdict"]) for a in answers] == [
        (1, "proved"),
        (None, "error"),
        ("b", "error"),
        (None, "error"),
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


@pytest.mark.skipif(os.name != "posix", reason="it sends a POSIX signal")
def test_ctrl_c_leaves_no_process_behind(tmp_path):
    marker = tmp_path / "pid"
    (tmp_path / "slow.py").write_text(
        f"import os, time\nopen({str(marker)!r}, 'w').write(str(os.getpid()))\ntime.sleep(999)\n"
    )
    process = subprocess.Popen(
        [sys.executable, "-m", "symevidence", "verify", tmp_path / "slow.py"], stderr=subprocess.PIPE
    )
    while process.poll() is None and not (marker.exists() and Path(marker).read_text()):
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=20)[1], process.returncode) == (b"", 130)
    with pytest.raises(ProcessLookupError):
        os.kill(int(marker.read_text()), 0)
