"""Run the examples of each page, in order, in an empty folder.

A block marked `file=NAME` is saved, a `python` block is run, and in a `console` block each `$` line is run
and must print the lines under it, where `...` stands for anything.
"""

import re
import shlex
import subprocess
import sys

import pytest
from conftest import ROOT, run

PAGES = [ROOT / "README.md", *sorted(page for page in (ROOT / "docs").glob("*.md") if page.name != "gallery.md")]


def blocks(page):
    return re.findall(
        r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(kind in ("console", "python") for kind, _, _ in blocks(page))],
    ids=lambda page: page.name,
)
def test_examples(page, tmp_path):
    for kind, name, text in blocks(page):
        if name:
            (tmp_path / name).write_text(text, encoding="utf-8")
        elif kind == "python":
            subprocess.run([sys.executable, "-c", text], cwd=tmp_path, check=True)
        elif kind == "console":
            for example in re.split(r"^\$ symevidence ", text, flags=re.MULTILINE)[1:]:
                command, _, expected = example.partition("\n")
                done = run(*shlex.split(command), cwd=tmp_path)
                pattern = ".*".join(map(re.escape, expected.strip().split("...")))
                assert re.fullmatch(pattern, (done.stdout + done.stderr).strip(), re.DOTALL), (
                    command,
                    done.stdout,
                    done.stderr,
                )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_stated_size_of_the_kernel_is_current():
    lines = sum(
        len(path.read_text(encoding="utf-8").splitlines()) for path in (ROOT / "symevidence" / "kernel").rglob("*.py")
    )
    assert f"about {round(lines, -2):,} lines" in (ROOT / "docs" / "trust.md").read_text(encoding="utf-8")
