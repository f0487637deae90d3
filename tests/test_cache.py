"""The cache saves the search, and nothing that happens to it changes an answer."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

import pytest
from conftest import run

from symevidence import Model, result
from symevidence.derivation import cache
from symevidence.derivation.cache import Question
from symevidence.derivation.result import catalogue as results
from symevidence.evidence.engine import Engine


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


def square(d):
    d.given("x > 1")
    d.have("2*x > x", "an aside")
    with d.fix("y", "y > x") as step:
        d.have("y**2 > 1")
    return step


def asked(script=square, content="square", second_opinion=True):
    """The report, and whether the script had to run."""
    runs = []
    mine = result("mine")(lambda d: runs.append(d) or script(d))
    mine.question = Question(content)
    return mine.cross_checked() if second_opinion else mine.checked()[0], bool(runs)


def essence(report):
    return vars(report) | {"seconds": 0, "steps": [replace(line, place="") for line in report.steps]}


def rewrite(entry, change):
    """Alter a record, and seal it as the cache would."""
    record = json.loads(entry.read_bytes().partition(b"\n")[2])
    change(record)
    content = json.dumps(record).encode()
    entry.write_bytes(cache._seal(entry, content) + b"\n" + content)


def test_a_second_run_replays(folder):
    (first, ran), (second, ran_again) = asked(), asked()
    assert ran and not ran_again and first.verdict == "proved" and essence(second) == essence(first)


@pytest.mark.xdist_group("catalogue")
def test_the_whole_catalogue_comes_back_as_it_was(catalogue, folder):
    for id, report in catalogue.items():
        declared = results()[id]
        cache.keep(declared.question, report.record)
        assert essence(cache.replayed(declared.question, declared.heading, True)[0]) == essence(report), id


def test_the_second_opinion_is_not_skipped(folder):
    assert asked(second_opinion=False)[1] and not asked(second_opinion=False)[1]
    report, ran = asked()
    assert ran and report.points > 0


def test_only_what_stands_is_kept(folder):
    assert asked(lambda d: d.have("x > 1"))[0].verdict == "refuted" and not list(folder.glob("*"))


def test_a_script_of_the_user_always_runs(folder):
    assert result("mine")(square).cross_checked().verdict == "proved" and not folder.exists()


def test_it_can_be_turned_off(monkeypatch):
    monkeypatch.setenv(cache.VARIABLE, "off")
    assert asked()[1] and asked()[1]


def test_it_lies_in_the_users_cache_folder(monkeypatch, tmp_path):
    monkeypatch.delenv(cache.VARIABLE)
    monkeypatch.setattr(cache, "user_cache_path", lambda name, appauthor: tmp_path / name)
    asked()
    assert len(list((tmp_path / "symevidence").iterdir())) == 1


def test_a_change_to_the_source_makes_it_stale(folder, monkeypatch, tmp_path):
    for text in ("a = 1", "a = 2"):
        (tmp_path / "module.py").write_text(text)
        monkeypatch.setattr(cache, "_SOURCE", cache.source_digest(tmp_path))
        assert asked()[1] and not asked()[1]


def relabel(old, new):
    def change(record):
        (row,) = (row for row in record["rows"] if row[1] == old)
        row[1] = new

    return change


def misstate_the_aside(record):
    rows = record["rows"]
    aside, last = (rows[step] for step in rows[record["steps"]][2:])
    aside[3] = last[3]


SPOILERS = {
    "empty": lambda entry: entry.write_bytes(b""),
    "cut short": lambda entry: entry.write_bytes(entry.read_bytes()[:-9]),
    "reworded": lambda entry: entry.write_bytes(entry.read_bytes().replace(b"an aside", b"an abyss")),
    "a folder": lambda entry: (entry.unlink(), entry.mkdir()),
    "no record": lambda entry: rewrite(entry, dict.clear),
    "a wrong call": lambda entry: rewrite(entry, relabel("generalise", "specialise")),
    "no hypotheses": lambda entry: rewrite(entry, lambda r: r["parts"].update(given=r["parts"]["events"])),
    "a wrong step": lambda entry: rewrite(entry, misstate_the_aside),
}


@pytest.mark.parametrize("spoil", SPOILERS)
def test_a_bad_entry_only_costs_time(folder, spoil):
    first, _ = asked()
    SPOILERS[spoil](*folder.iterdir())
    second, ran = asked()
    assert ran and second.to_json() | {"seconds": 0} == first.to_json() | {"seconds": 0}


def test_an_entry_under_another_name_is_not_used(folder):
    asked()
    next(folder.iterdir()).rename(cache._place(Question("other")))
    assert asked(content="other")[1]


def test_an_unwritable_cache_only_costs_time(folder):
    folder.write_text("a file is in the way")
    assert asked()[0].verdict == "proved"


def test_a_model_takes_only_its_own_quantities(folder):
    def prior(rate):
        return Engine(Model("exp(-t)", "t", {"t": f"Gamma(shape=2, rate={rate})"}), False).results["prior"]

    first, second = prior(1), prior(3)
    assert cache.replayed(first.question, first.heading, False) is None
    record = first.checked()[0].record
    assert cache.replayed(prior(1).question, first.heading, False)[0].family == first.checked()[0].family is not None
    cache.keep(second.question, record)
    assert second.checked()[0].family_text == "Gamma(shape=2, rate=3)"


def test_it_drops_what_was_used_longest_ago(folder, monkeypatch):
    for age, content in enumerate("ab"):
        asked(content=content)
        os.utime(cache._place(Question(content)), (age, age))
    (folder / "notes.txt").write_text("not ours" * 10_000)
    monkeypatch.setattr(cache, "MAX_BYTES", 2.5 * cache._place(Question("a")).stat().st_size)
    monkeypatch.setattr(cache, "_writes", count())
    assert not asked(content="a")[1] and asked(content="c")[1]
    assert set(folder.iterdir()) == {folder / "notes.txt", *(cache._place(Question(content)) for content in "ac")}


def test_two_processes_share_it(folder):
    with ThreadPoolExecutor() as threads:
        done = list(threads.map(lambda _: run("verify", "odds.bayes-theorem"), range(2)))
    assert [each.returncode for each in done] == [0, 0]
    declared = results()["odds.bayes-theorem"]
    assert len(list(folder.iterdir())) == 1 and cache.replayed(declared.question, declared.heading, True)
