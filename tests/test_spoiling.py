"""Spoil each step and each hypothesis of the catalogue, and see that nothing false is then proved."""

from contextlib import suppress
from copy import copy
from itertools import islice

import pytest

from symevidence.crosscheck.agreement import agreement
from symevidence.derivation import ledger as bookkeeping
from symevidence.derivation.derivation import Derivation
from symevidence.derivation.result import catalogue
from symevidence.kernel import theorem as kernel
from symevidence.kernel.errors import Rejected
from symevidence.syntax.terms import HALF, OPPOSITE, all_of, conjuncts, make
from symevidence.tactics.search import OutOfTime

HEADLINE = (
    "benford.power-law benford.density regret.expected regret.catch-all odds.geometric-mean bayes-factor.geometric-mean"
    " normal-gamma.prior normal-gamma.marginal normal-gamma.posterior normal-gamma.rb normal-gamma.bf"
).split()
SLIPS = {
    "sign": lambda t: t.with_args((*t.args[:-1], -t.args[-1])) if t.op in ("add", "mul", "div") else None,
    "half": lambda t: make("pow", t.args[0], t.args[1] + HALF) if t.op == "pow" else None,
    "relation": lambda t: make(OPPOSITE[t.op], *t.args) if t.op in OPPOSITE else None,
}


def spoiled(term, slip):
    """The term with one slip, at each place in turn, right sides first. Conditions are left alone."""
    if (changed := slip(term)) is not None:
        yield changed
    for i in reversed(range(term.op in ("when", "implies"), len(term.args))):
        for changed in spoiled(term.args[i], slip):
            yield term.with_args((*term.args[:i], changed, *term.args[i + 1 :]))


def afresh(id):
    """A copy that will run again, after what it rests on has been derived unspoiled."""
    catalogue()[id].checked()
    result = copy(catalogue()[id])
    result._outcome = None
    return result


def false_version(ledger, goal):
    """A slip that mpmath shows to be false, each kind in turn; or else the plain denial."""
    is_quick = not goal.ops & {"Integral", "Limit"}
    slip = list(SLIPS.values())[len(ledger.lines) % len(SLIPS)]
    for version in islice(spoiled(goal, slip), 3):
        if (
            not is_quick
            and goal.op == "=="
            and version.args[0] is goal.args[0]
            and not goal.args[1].ops & {"Integral", "Limit"}
        ):
            test = make(version.op, goal.args[1], version.args[1])  # the step itself is proved
        else:
            test = version
        if agreement(test, ledger.examples(goal)[:1], 0.5).disagreement is not None:
            return version
    return make("not", goal)


@pytest.mark.parametrize("id", catalogue())
def test_no_spoiled_step_is_proved(id, monkeypatch):
    result, record, tried, accepted = afresh(id), bookkeeping.Ledger.record, [], []

    def record_after_spoiling(ledger, shown, why, prove, **options):
        tried.append(version := false_version(ledger, ledger.notation.expand(shown)))
        ledger.restart_clock(0.15)
        with suppress(Rejected, OutOfTime):
            if kernel.establishes(prove(version), version, ledger.scope.given):
                accepted.append(version)
        ledger.scope.evaluated.clear()
        return record(ledger, shown, why, prove, **options)

    monkeypatch.setattr(bookkeeping.Ledger, "record", record_after_spoiling)
    report, _ = result.checked()
    assert report.is_as_declared and len(tried) >= len(report.steps) > 0
    assert accepted == []


def halt(*_):
    raise bookkeeping.Halt("the first failed step ends the run")


@pytest.mark.parametrize("id", HEADLINE)
def test_no_needed_hypothesis_can_be_dropped(id, monkeypatch):
    hypotheses = [part for h in catalogue()[id].checked()[0].given for part in conjuncts(h.shown)]
    # One follows from the other hypotheses, and one is there for its meaning.
    spare = {"epsilon < 1", "kappa >= 0"} if id == "regret.expected" else set()
    assume = Derivation._given
    monkeypatch.setattr(bookkeeping, "diagnose", halt)
    for dropped in hypotheses:
        result = afresh(id)
        with monkeypatch.context() as patch:
            if repr(dropped) not in spare:  # a proof that should succeed keeps its usual time
                patch.setattr(bookkeeping, "STEP_SECONDS", 1.0)
            without = lambda term, dropped=dropped: all_of(*(part for part in conjuncts(term) if part is not dropped))  # noqa: E731
            patch.setattr(Derivation, "_given", lambda d, terms, without=without: assume(d, map(without, terms)))
            is_proved = result.checked()[0].verdict == "proved"
        assert is_proved == (repr(dropped) in spare), dropped
