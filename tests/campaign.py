"""Claims whose truth is known by construction, spoiled in small ways, and an independent judge of each verdict.

The judge evaluates Python text with exact fractions and mpmath's interval arithmetic. It shares nothing
with the toolkit. Run `python tests/campaign.py COUNT` for a long campaign.
"""

import operator
import re
import sys
from collections import Counter
from fractions import Fraction
from random import Random
from typing import NamedTuple

from mpmath.ctx_iv import MPIntervalContext

import symevidence
from symevidence import workers

iv = MPIntervalContext()
iv.prec = 700
RELATIONS = {"==": operator.eq, "<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
GIVEN = ["a > 0", "b > 0", "p > 0", "p < 1", "integer(n)", "n >= 0"]
VALUES = [Fraction(text) for text in "0 1 2 3 -1 -2 1/2 1/3 2/3 -1/2 7/5 5 1/10".split()]


class Claim(NamedTuple):
    left: str
    relation: str
    right: str
    plain_left: str  # the left side without its binder, equal to it by construction
    given: tuple = tuple(GIVEN)
    is_true: bool = True  # False means only that it was spoiled

    @property
    def text(self):
        return f"{self.left} {self.relation} {self.right}"


class NoValue(Exception):
    pass


class Unsure(Exception):
    pass


def _interval(x):
    return iv.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def _sign(x):
    if not isinstance(x, Fraction) and not (x.a > 0 or x.b < 0 or x.a == x.b):
        raise Unsure
    return int(x > 0) - int(x < 0) if isinstance(x, Fraction) else int(x.a > 0) - int(x.b < 0)


class Number:
    """A Fraction while it can be, then an interval. Operations off their domain raise NoValue."""

    def __init__(self, x):
        self.x = x

    def _with(self, other, operation):
        exact = isinstance(self.x, Fraction) and isinstance(other.x, Fraction)
        return Number(operation(self.x, other.x) if exact else operation(_interval(self.x), _interval(other.x)))

    def __add__(self, other):
        return self._with(other, operator.add)

    def __sub__(self, other):
        return self._with(other, operator.sub)

    def __mul__(self, other):
        return self._with(other, operator.mul)

    def __neg__(self):
        return Number(-self.x)

    def __truediv__(self, other):
        if not _sign(other.x):
            raise NoValue
        return self._with(other, operator.truediv)

    def __pow__(self, power):
        if not abs(_interval(power.x)) < 500:
            raise Unsure
        if isinstance(power.x, Fraction) and power.x.denominator == 1:
            raised = Number(self.x ** abs(power.x.numerator))
            return raised if power.x >= 0 else Number(Fraction(1)) / raised
        if _sign(self.x) > 0:
            return exp(power * log(self))
        if _sign(self.x) == 0 and _sign(power.x) > 0:
            return Number(Fraction(0))
        raise NoValue if isinstance(power.x, Fraction) else Unsure


def log(u):
    if _sign(u.x) <= 0:
        raise NoValue
    return Number(iv.log(_interval(u.x)))


def exp(u):
    if not abs(_interval(u.x)) < 1e9:
        raise Unsure
    return Number(iv.exp(_interval(u.x)))


def gamma(u):
    if isinstance(u.x, Fraction) and u.x <= 0 and u.x.denominator == 1:
        raise NoValue
    if not 0 < _interval(u.x) < 1e4:
        raise Unsure
    return Number(iv.gamma(_interval(u.x)))


FUNCTIONS = {
    "log": log,
    "exp": exp,
    "gamma": gamma,
    "sqrt": lambda u: u ** Number(Fraction(1, 2)),
    "sin": lambda u: Number(iv.sin(_interval(u.x))),
    "cos": lambda u: Number(iv.cos(_interval(u.x))),
    "Abs": lambda u: Number(abs(u.x)),
    "Max": lambda u, v: u if _sign((u - v).x) > 0 else v,
    "Min": lambda u, v: v if _sign((u - v).x) > 0 else u,
    "pi": Number(iv.pi),
    "N": lambda digits: Number(Fraction(digits)),
}


def value(text, point):
    return eval(re.sub(r"(?<![\w.])\d[\d.]*", r"N('\g<0>')", text), FUNCTIONS | point)


def truth(left, relation, right, point):
    """True, False, "undefined", or None where the intervals cannot tell."""
    try:
        return RELATIONS[relation](_sign((value(left, point) - value(right, point)).x), 0)
    except NoValue:
        return "undefined"
    except (Unsure, NameError):
        return None


def meets(given, point):
    whole = lambda x: isinstance(x, Fraction) and x.denominator == 1  # noqa: E731
    return all(whole(point["n"].x) if h == "integer(n)" else truth(*h.split(), point) is not False for h in given)


class Maker:
    def __init__(self, seed):
        self.random = Random(seed)

    def pick(self, *options):
        return self.random.choice(options)

    def positive(self, depth=2):
        if depth == 0 or self.random.random() < 0.25:
            return self.pick("a", "b", "p", "(1 - p)", "(n + 1)", "2", "3", "(1/2)")
        u, v, w = self.positive(depth - 1), self.positive(depth - 1), self.real(depth - 1)
        return self.pick(
            f"({u} + {v})",
            f"({u}*{v})",
            f"({u}/{v})",
            f"sqrt({u})",
            f"exp({w})",
            f"({w}**2 + {u})",
            f"({u}**{self.real(0)})",
        )

    def real(self, depth=2):
        if depth == 0 or self.random.random() < 0.25:
            return self.pick("x", "y", "a", "p", "n", "1", "2", "(1/3)")
        u, v, w = self.real(depth - 1), self.real(depth - 1), self.positive(depth - 1)
        return self.pick(
            f"({u} + {v})",
            f"({u} - {v})",
            f"({u}*{v})",
            f"({u}/{w})",
            f"log({w})",
            f"Abs({u})",
            f"Max({u}, {v})",
            f"sin({u})",
        )

    def plain(self):
        u, v, r, s = self.real(), self.real(1), self.positive(), self.positive(1)
        left, relation, right = self.pick(
            (f"({u} + {v})*({u} - {v})", "==", f"{u}**2 - {v}**2"),
            (f"{u}/{r} + {v}/{s}", "==", f"({u}*{s} + {v}*{r})/({r}*{s})"),
            (f"log({r}/{s})", "==", f"log({r}) - log({s})"),
            (f"log({r}**{v})", "==", f"{v}*log({r})"),
            (f"({r}*{s})**{v}", "==", f"{r}**{v}*{s}**{v}"),
            (f"exp({u} + log({s}))", "==", f"{s}*exp({u})"),
            (f"sqrt({u}**2*{s})", "==", f"Abs({u})*sqrt({s})"),
            (f"(-{s})**(2*n + 1)", "==", f"-{s}**(2*n + 1)"),
            (f"gamma({s} + 2)", "==", f"{s}*({s} + 1)*gamma({s})"),
            (f"Max({u}, {v}) + Min({u}, {v})", "==", f"{u} + {v}"),
            (f"sin({v})**2 + cos({v})**2", "==", "1"),
            (f"exp({u})", ">=", f"1 + {u}"),
            (f"log({r})", "<=", f"{r} - 1"),
            (f"{r} + {s}", ">=", f"2*sqrt({r}*{s})"),
            (f"Abs({u} + {v})", "<=", f"Abs({u}) + Abs({v})"),
            (f"log({r} + {s})", ">", f"log({r})"),
        )
        return Claim(left, relation, right, left)

    def with_binder(self):
        c, s, u = self.real(1), self.positive(1), self.positive(0)
        f, slope = self.pick(
            (f"{c}*(t + {u})**3", f"3*{c}*(t + {u})**2"),
            (f"log(t + {s})", f"1/(t + {s})"),
            (f"exp(-{s}*t)", f"-{s}*exp(-{s}*t)"),
            (f"sqrt(t + {s})", f"1/(2*sqrt(t + {s}))"),
            (f"{c}/(t + {s})", f"-{c}/(t + {s})**2"),
            (f"(t + 1)**{u}", f"{u}*(t + 1)**({u} - 1)"),
        )

        def at(formula, place):
            return "(" + re.sub(r"\bt\b", f"({place})", formula) + ")"

        low, high = self.pick("0", "a", "p"), self.pick("1", "b", "p")
        left, right = self.pick(
            (f"Integral({slope}, (t, {low}, {high}))", f"{at(f, high)} - {at(f, low)}"),
            (f"Integral(t**({u} - 1)*exp(-{s}*t), (t, 0, oo))", f"gamma({u})/{s}**{u}"),
            (f"Integral(exp(-{s}*(t - {c})**2), (t, -oo, oo))", f"sqrt(pi/{s})"),
            (f"Sum({at(f, 't + 1')} - {at(f, 't')}, (t, 0, n))", f"{at(f, 'n + 1')} - {at(f, '0')}"),
            (f"Sum({c}*(1/(1 + {s}))**t, (t, 0, oo))", f"{c}*(1 + 1/{s})"),
            (f"Limit(({at(f, 'b + t')} - {at(f, 'b')})/t, t, 0)", at(slope, "b")),
            (f"Limit(({c}*t + {u})/({s}*t + 1), t, oo)", f"{c}/{s}"),
            (f"Derivative({f}, t = b)", at(slope, "b")),
        )
        shadow = self.pick("t", "t", *(name for name in "xy" if not re.search(rf"\b{name}\b", left)))
        return Claim(re.sub(r"\bt\b", shadow, left), "==", right, right)

    def spoiled(self, claim):
        claim = claim._replace(is_true=False)
        places = list(re.finditer(r"(?<![a-zA-Z])([123abxy])(?![a-zA-Z])| ([-+]) ", claim.right))
        kind = self.random.random()
        if kind < 0.25 and claim.left == claim.plain_left:
            dropped = self.pick(*GIVEN)
            weaker = [dropped.replace("> ", ">= ").replace("< ", "<= ")] if kind < 0.12 else []
            return claim._replace(given=(*(h for h in GIVEN if h != dropped), *weaker))
        if kind < 0.35 and claim.relation != "==":
            return claim._replace(relation=claim.relation[0] if "=" in claim.relation else "<")
        if kind < 0.5 or not places:
            return claim._replace(right=f"{claim.right} + 1/10**{self.pick(3, 20, 60)}")
        place = self.pick(*places)
        new = {"+": " - ", "-": " + ", "1": "2", "2": "3", "3": "2", "a": "b", "b": "a", "x": "y", "y": "x"}[
            place[0].strip()
        ]
        return claim._replace(right=claim.right[: place.start()] + new + claim.right[place.end() :])

    def claim(self):
        claim = self.plain() if self.random.random() < 0.65 else self.with_binder()
        return self.spoiled(claim) if self.random.random() < 0.5 else claim


def objection(claim, verdict, witness, seed=0):
    """Why the verdict is wrong, or None."""
    sides = claim.plain_left, claim.relation, claim.right
    if verdict == "vacuous" or claim.is_true and verdict in ("refuted", "undefined"):
        return "the claim is true by construction, or its hypotheses can hold"
    if verdict in ("refuted", "undefined"):
        point = dict.fromkeys("xy", Number(Fraction(1))) | {name: value(text, {}) for name, text in witness.items()}
        found = truth(*sides, point)
        is_wrong = not meets(claim.given, point) or found not in (None, False if verdict == "refuted" else "undefined")
        return f"at the witness the claim is {found}" if is_wrong else None
    random = Random(seed)
    for _ in range(25 if verdict == "proved" else 0):
        point = {name: Number(random.choice(VALUES)) for name in "abpnxy"}
        for name in "abpn":  # redraw, so that most points meet the hypotheses
            own = [h for h in claim.given if re.search(rf"\b{name}\b", h)]
            while not meets(own, point):
                point[name] = Number(random.choice(VALUES))
        if truth(*sides, point) in (False, "undefined"):
            return f"it fails at { ({name: str(number.x) for name, number in point.items()}) }"
    return None


def run(seeds, timeout=2.0, jobs=None):
    """How often each verdict came, and the wrong ones."""

    def attempt(seed):
        claim = Maker(seed).claim()
        return seed, claim, symevidence.prove(claim.text, list(claim.given), timeout=timeout)

    counts, wrong = Counter(), []
    for seed, claim, outcome in workers.shared.map(attempt, seeds, jobs):
        counts[str(outcome.verdict)] += 1
        if reason := objection(claim, outcome.verdict, outcome.witness, seed):
            wrong.append((seed, claim.text, claim.given, outcome, reason))
    return counts, wrong


if __name__ == "__main__":
    verdicts, mistakes = run(range(int(sys.argv[1])))
    print(dict(verdicts), *mistakes, f"{len(mistakes)} wrong", sep="\n")
    sys.exit(bool(mistakes))
