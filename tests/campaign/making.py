"""From a seed to a claim, its family and its way in."""

import re

from . import calculus, identities
from .chance import Chance
from .claim import Claim, only_if, spoiled

# Shares in a thousand.
QUICK = {"algebra": 150, "edges": 340, "powers": 40, "waves": 45, "special": 55, "wholes": 45, "logic": 95}
QUICK |= {"domains": 80, "equations": 25, "limits": 50, "slopes": 15, "totals": 15}
SLOW = {"integrals": 9, "series": 6, "criteria": 4, "data": 10, "hard": 3}
SLOW |= {"finite": 5, "moments": 1, "hierarchy": 1, "sample": 1, "probability": 2, "textbook": 1, "general": 2}
WAYS = {"text": 48, "sympy": 23.5, "latex": 27, "derivation": 1.5}


def at(formula, place):
    return "(" + re.sub(r"\bw\b", f"({place})", formula) + ")"


class Maker(Chance):
    def weighted(self, shares):
        return self.random.choices(list(shares), list(shares.values()))[0]

    def row(self, table, depth=1):
        return self.filled(self.pick(*table.strip().splitlines()), depth).split("; ")

    def identity(self, family):
        text, *needs = self.row(getattr(identities, family.upper()), self.pick(1, 1, 2) if family == "algebra" else 1)
        return Claim(text, needs=tuple(needs))

    def edges(self):
        def call():
            shape = self.filled(self.pick(*identities.EDGES))
            return re.sub("#", lambda _: self.filled(self.pick("$e", "$e", "$c", "$c", "$c", "$c", "$x")), shape)

        f, relation = call(), self.pick("<", "<=", ">", ">=", "!=")
        text = self.pick(
            f"{f} {relation} $e",
            f"{f} {relation} {call()}",
            f"{f}*$c {relation} 0",
            f"{f} - {f} + $c == $c",
            f"defined({f}*$c)",
            f"not defined({f}) or {f} {relation} $c",
        )
        return Claim(f"{{{self.filled(text)}}}", is_true=False)

    def valued(self, subject, known, *needs):
        # A bound variable is unrelated to a free one of the same name.
        shadow = self.pick("w", "w", *(name for name in "xy" if not re.search(rf"\b{name}\b", subject)))
        subject = re.sub(r"\bw\b", shadow, subject)
        text = self.pick(*[f"{subject} == {{{known}}}"] * 4, f"{subject} <= {{{known}}}", f"{{{known}}} <= {subject}")
        if "Limit" in subject and "Indicator" in known:  # beyond its needs it is oo, which the judge cannot compare
            text = f"{subject} == {{{known}}}"
        return Claim(text, needs=needs, subject=subject, known=only_if(known, needs))

    def slopes(self):
        (f, slope), low, high = self.row(calculus.SLOPES), self.pick("0", "a", "p"), self.pick("1", "b", "p")
        return self.valued(
            *self.pick(
                (f"Integral({slope}, (w, {low}, {high}))", f"{at(f, high)} - {at(f, low)}"),
                (f"Sum({at(f, 'i + 1')} - {at(f, 'i')}, (i, 0, h))", f"{at(f, 'h + 1')} - {at(f, '0')}"),
                (f"Limit(({at(f, 'b + w')} - {at(f, 'b')})/w, w, 0, '{self.pick('+', '-', '+-')}')", at(slope, "b")),
                (f"Derivative({f}, w = b)", at(slope, "b")),
            )
        )

    def criteria(self):
        subject, known = self.row(calculus.CRITERIA)
        if subject.startswith(("forall", "Limit")):  # a limit that does not exist may make the claim undefined
            return Claim(f"implies({{{known}}}, {subject})", subject=subject, known=known)
        return Claim(f"iff({subject}, {{{known}}})", subject=subject, known=known)

    def true_claim(self, family):
        if hasattr(self, family):
            return getattr(self, family)()
        if hasattr(calculus, family.upper()):
            return self.valued(*self.row(getattr(calculus, family.upper())))
        return self.identity(family)


def made(seed, family=None):
    """The way, the family and the claim."""
    maker = Maker(seed)
    way, family = maker.weighted(WAYS), family or maker.weighted(QUICK | SLOW)
    claim = maker.true_claim(family)
    if family != "edges" and maker.random.random() < 0.5:
        claim = spoiled(claim, maker.random)
    return way, family, claim
