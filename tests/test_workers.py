import importlib.util
import os
import signal
import subprocess
import sys
import threading
import time
import weakref

import pytest

import symevidence as se
from symevidence import workers
from symevidence.timelimit import within

USERS_TESTS = """
import dataclasses, functools, math
import pytest
import symevidence as se

@functools.cache
def factorial(n):
    return n * factorial(n - 1) if n else 1

@dataclasses.dataclass
class Line:
    slope: float

    def at(self, x):
        assert not math.isnan(x)
        return self.slope * x

def scaled(x, n):
    return Line(factorial(n)).at(x)

def twice(x):
    return scaled(x, 2)

@se.result("my.square")
def square(d):
    return d.have(f"{factorial(2)}*x**2 >= 0")

@pytest.mark.parametrize("function", [twice, functools.partial(scaled, n=2), Line(2).at, lambda x: twice(x)])
def test_own(function):
    se.assert_matches(function, "2*x", points=20)

def test_from_conftest(doubled):
    se.assert_matches(doubled, "2*x", points=20)

def test_wrong():
    assert not se.check(twice, "3*x", points=20).passed

def test_result():
    assert se.verify(square)[0].verdict == "proved"
"""
USERS_CONFTEST = """
import pytest

def double(x):
    return x + x

@pytest.fixture
def doubled():
    return double
"""


def test_code_reaches_the_worker_under_pytests_importlib_mode(tmp_path):
    (folder := tmp_path / "checks").mkdir()
    (folder / "test_mine.py").write_text(USERS_TESTS)
    (folder / "conftest.py").write_text(USERS_CONFTEST)
    command = [sys.executable, "-P", "-m", "pytest", "--import-mode=importlib", "checks"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "7 passed" in done.stdout, done.stdout


@pytest.mark.parametrize("name", ["by_path", "colorsys", "json.mine"])
@pytest.mark.parametrize("is_registered", [True, False])
def test_a_module_loaded_by_path_is_sent_whole_even_if_its_name_leads_elsewhere(
    tmp_path, monkeypatch, name, is_registered
):
    (path := tmp_path / "code.py").write_text("def one():\n    return 1\ndef two():\n    return one() + 1\n")
    spec = importlib.util.spec_from_file_location(name, path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    if is_registered:
        monkeypatch.setitem(sys.modules, name, module)
    with workers.Pool() as pool:
        assert pool.call(60, module.two) == pool.call(60, lambda: module.two()) == 2


def test_a_notebooks_cached_function_is_sent_whole():
    cell = "import functools\n@functools.cache\ndef f(x): return x + 1\n"
    cell += "from symevidence import workers\nprint(workers.shared.call(60, f, 1))"
    assert subprocess.run([sys.executable, "-c", cell], capture_output=True, text=True).stdout == "2\n"


def test_code_that_cannot_be_sent_is_refused():
    lock = threading.Lock()
    with pytest.raises(se.InputError, match="cannot be sent.*lock"):
        se.check(lambda x: x + lock.locked(), "x")


def test_a_call_that_is_broken_off_leaves_no_reply_for_the_next(monkeypatch):
    with workers.Pool() as pool:
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(workers.pickle, "load", lambda _: sys.exit())
            pool.call(60, abs, -1)
        assert pool.call(60, abs, -2) == 2


@pytest.mark.parametrize("folder", ["plain", "données 证\t🎲", "/".join(["f" * 200] * 3)], ids=lambda name: name[:5])
def test_a_hang_in_a_file_is_placed_and_spares_its_results(tmp_path, folder):
    (path := tmp_path / folder / "p.py").parent.mkdir(parents=True)
    path.write_text(
        "import os, time, symevidence as se\n"
        "if True:\n"
        "    time.sleep(999)\n"
        "os._exit(3)\n"
        "@se.result('my.square')\n"
        "def square(d):\n"
        "    return d.have('x**2 >= 0')\n"
    )
    hang, crash, result = se.verify(path, timeout=3)
    assert hang.problem.startswith(f"{path}:3: still running") and crash.problem.startswith(f"{path}:4: the process")
    assert result.verdict == "proved"


@pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")
@pytest.mark.parametrize(
    ("name", "status", "arguments"),
    [
        ("SIGINT", 130, "verify slow.py"),
        ("SIGTERM", 143, "check slow.py:f --against x"),
        ("SIGHUP", 129, "verify slow.py"),
        ("SIGKILL", -9, "check slow.py:f --against x"),
    ],
)
def test_a_signal_leaves_nothing_behind(tmp_path, name, status, arguments):
    (temporary := tmp_path / "temporary").mkdir()
    (tmp_path / "slow.py").write_text(  # the match holds the interpreter's lock, as a C library may
        "import os, re\nos.write(2, b'%d\\n' % os.getpid())\nre.match('(a*)*b', 'a' * 99)\n"
    )
    with subprocess.Popen(
        [sys.executable, "-m", "symevidence", *arguments.split()],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temporary)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: [signal.signal(number, signal.SIG_DFL) for number in (signal.SIGINT, signal.SIGHUP)],
    ) as process:
        assert int(process.stderr.readline()) != process.pid
        process.send_signal(signal.Signals[name])
        # The worker shares this pipe, so it closes only when that has ended too.
        assert (process.communicate(timeout=20)[1], process.returncode) == (b"", status)
    assert list(temporary.iterdir()) == []


def test_a_time_limit_that_strikes_in_a_finaliser_is_quiet(monkeypatch):
    def spin():
        while True:
            time.sleep(0.001)

    def work():
        weakref.finalize(set(), spin)
        spin()

    monkeypatch.setattr(sys, "unraisablehook", (reported := []).append)
    assert within(0.01, work) is None and reported == [] and sys.unraisablehook == reported.append
