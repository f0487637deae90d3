import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from mpmath.ctx_mp import MPContext

import symevidence

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
mp = MPContext()
mp.dps = 60
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

# Each run begins with an empty cache that is not the user's. Its processes share it.
_cache = tempfile.TemporaryDirectory(prefix="symevidence-", ignore_cleanup_errors=True)
if "PYTEST_XDIST_WORKER" not in os.environ:
    os.environ["SYMEVIDENCE_CACHE"] = _cache.name


def pytest_unconfigure():
    _cache.cleanup()


@pytest.fixture
def monkeypatch(monkeypatch):
    """What a patched toolkit does must neither come from the cache nor go into it."""
    monkeypatch.setenv("SYMEVIDENCE_CACHE", "off")
    return monkeypatch


def rows(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


def flat(values):
    return [x for value in values for x in flat(value)] if isinstance(values, list | tuple) else [values]


def assert_close(got, expected, digits=25):
    got, expected = flat(got), flat(expected)
    assert len(got) == len(expected)
    for a, b in zip(map(mp.mpf, got), map(mp.mpf, expected), strict=True):
        assert a == b or abs(a - b) <= abs(b) * mp.mpf(10) ** -digits, (a, b)


def run(*arguments, cwd=None):
    command = [sys.executable, "-m", "symevidence", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, timeout=300)


def assert_refused(done, *words):
    assert done.returncode == 2 and not done.stdout and "Traceback" not in done.stderr, done
    assert all(word in done.stderr for word in words), done.stderr


@pytest.fixture(scope="session")
def catalogue():
    return {report.id: report for report in symevidence.verify(timeout=120)}
