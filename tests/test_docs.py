"""Run the examples of each page, in order, in an empty folder.

A block marked `file=NAME` is saved, a `python` block is run, and in a `console` block each `$` line is run
and must print the lines under it, where `...` stands for anything.
"""

import io
import re
import shlex
import signal
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
from conftest import ROOT

from symevidence import workers
from symevidence.cli.main import main

PAGES = [ROOT / "README.md", *sorted(page for page in (ROOT / "docs").glob("*.md") if page.name != "gallery.md")]


def blocks(page):
    return re.findall(
        r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


@pytest.fixture
def in_empty_folder(tmp_path):
    """The examples run in this process and share its workers, since starting new ones took most of their time."""
    with pytest.MonkeyPatch.context() as patch:  # the `monkeypatch` fixture would turn the cache off
        patch.chdir(tmp_path)
        patch.setattr(signal, "signal", lambda *_: None)
        patch.setattr(workers.shared, "warm_up", lambda *_: None)
        yield


@pytest.mark.usefixtures("in_empty_folder")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(kind in ("console", "python") for kind, _, _ in blocks(page))],
    ids=lambda page: page.name,
)
def test_examples(page):
    for kind, name, text in blocks(page):
        if name:
            Path(name).write_text(text, encoding="utf-8")
        elif kind == "python":
            exec(compile(text, f"<{page.name}>", "exec"), {"__name__": "__main__"})
        elif kind == "console":
            for example in re.split(r"^\$ symevidence ", text, flags=re.MULTILINE)[1:]:
                command, _, expected = example.partition("\n")
                with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
                    main(shlex.split(command))
                printed = (out.getvalue() + err.getvalue()).strip()
                pattern = ".*".join(map(re.escape, expected.strip().split("...")))
                assert re.fullmatch(pattern, printed, re.DOTALL), f"{command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_stated_size_of_the_kernel_is_current():
    lines = sum(
        len(path.read_text(encoding="utf-8").splitlines()) for path in (ROOT / "symevidence" / "kernel").rglob("*.py")
    )
    assert f"about {round(lines, -2):,} lines" in (ROOT / "docs" / "trust.md").read_text(encoding="utf-8")
