"""Prior-data conflict: how far out each sufficient statistic lies in its prior predictive law."""

import math
from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..evidence.predictive import of_statistics, parameters_behind, require_sufficient, symbol_for
from ..syntax.substitution import substitute
from ..syntax.terms import Term, infinite
from ..tactics.prover import open_scope
from .certified import Certified
from .counts import Counts
from .curve import SECONDS
from .evaluation import Evaluation
from .setting import Setting
from .settling import Numbers, certify, estimate
from .ties import holds

SMALL = 0.05
_SECONDS = 20.0


@dataclass
class _Check(Numbers):
    tail: Any = None


def _check(setting: Setting, parameter: str, earlier: list[str], digits: int) -> _Check:
    """Given the earlier statistics that are tied to it, so that each prior is judged once."""
    model, result = setting.case.model, _Check(digits=digits)
    law, x = model.sufficient[parameter], symbol_for(model, parameter)
    behind = {
        name: set(parameters_behind(model, *other.member.parameters.values()))
        for name, other in model.sufficient.items()
    }
    tied = behind[parameter]
    for name in earlier * len(earlier):  # through a chain as well
        tied = tied | behind[name] if behind[name] & tied else tied
    given = {name: model.sufficient[name].statistic for name in earlier if behind[name] & tied}
    engine, numbers = setting.derived(of_statistics(model, given | {parameter: x}))
    density, facts = engine.quantity("marginal"), list(map(engine.model.notation.expand, engine.hypotheses))
    seen, *ends = (substitute(t, numbers) for t in (law.statistic, *map(law.member.part, ("lower", "upper"))))
    if not law.member.law.is_discrete:
        finder = Certified(setting.constants, x, density, density, density, facts, numbers, tuple(ends), seen)
        certify(result, "tail", finder.share_below, _SECONDS)
        return result
    scope = open_scope([*facts, *(substitute(fact, {x.name: x + 1}) for fact in facts)], SECONDS)
    ratio = substitute(scope.normal(substitute(density, {x.name: x + 1}) / density), numbers)
    first, last, count = (math.inf if infinite(t) else int(setting.constants.middle(t).number) for t in (*ends, seen))
    counts = Counts(setting.constants, x.name, substitute(density, numbers), ratio, (int(first), last), int(count))
    if not certify(result, "tail", counts.certified, _SECONDS):
        estimate(result, "tail", counts.estimated, _SECONDS)
    return result


def check_for_conflict(setting: Setting, result: Evaluation) -> None:
    model, checks = setting.case.model, dict[str, _Check]()
    if model.is_improper:
        raise InputError("An improper prior has no predictive law, so the model can have no [sufficient] table.")
    require_sufficient(model)
    for parameter, law in model.sufficient.items():
        if holds(substitute(law.conditions, setting.numbers)):  # one observation has no spread
            if not holds(substitute(law.member.inside(law.statistic), setting.numbers)):
                result.notes.append(
                    f"There is no check for prior-data conflict, since {law.statistic!r} is at an end of its range."
                )
                return
            checks[parameter] = _check(setting, parameter, list(checks), result.digits)
    tails = {parameter: checks[parameter].tail if parameter in checks else None for parameter in model.sufficient}
    result.conflict = tails if len(model.priors) > 1 else next(iter(tails.values()))
    if reasons := [check.uncertified["tail"] for check in checks.values() if check.uncertified]:
        result.uncertified["conflict"] = "; ".join(dict.fromkeys(reasons))
        result.errors["conflict"] = [c.errors.get("tail", [0])[0] for c in checks.values() if c.tail is not None]
    result.notes[:0] = [
        _warning(name, tail, model.sufficient[name].statistic)
        for name, tail in tails.items()
        if tail is not None and tail < SMALL
    ]


def _warning(parameter: str, tail: Any, statistic: Term) -> str:
    chance = f"{float(tail):.2g}" if tail > 1e-300 else "below 1e-300"
    return (
        f"Prior-data conflict: under the prior of {parameter}, a value of {statistic!r} as surprising as this one has "
        f"probability {chance}. The results rest on a prior that the data contradict, so reconsider it."
    )
