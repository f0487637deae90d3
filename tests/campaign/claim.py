"""A claim of the campaign, and the small changes that spoil it."""

import re
from typing import NamedTuple

# What each letter stands for, in every family. The others are any real.
LIMITS = {
    **{name: [f"{name} > 0"] for name in "abt"},
    "p": ["p > 0", "p < 1"],
    "n": ["integer(n)", "n >= 1"],
    "k": ["integer(k)", "k >= 0", "k <= n"],
    "h": ["integer(h)", "h >= 0"],
    "z": ["integer(z)"],
    "v": ["v[i] > 0"],
}
SLIPS = {" + ": " - ", " - ": " + ", " <= ": " < ", " >= ": " > ", " < ": " <= ", " > ": " >= ", " != ": " == "}
SLIPS |= {" and ": " or ", " or ": " and ", "sin": "cos", "cos": "sin", "floor": "ceiling", "Max": "Min", "Abs": ""}
SLIPS |= {"0": "1", "1": "2", "2": "3", "3": "2", "a": "b", "b": "a", "X": "Y", "Y": "X", "x": "y", "y": "x"}
_SLIP = re.compile("|".join(re.escape(old) if " " in old else rf"(?<!i, )\b{old}\b" for old in SLIPS))


class Claim(NamedTuple):
    text: str  # only what is in braces is spoiled
    declared: tuple = ()  # the random variables
    needs: tuple = ()  # hypotheses beyond LIMITS
    subject: str = ""  # the part that the judge cannot work out, such as an integral
    known: str = ""  # what the subject is, by construction; without a subject, the one right value for the braces
    table: tuple = ()  # the joint law: a probability and the variables' values in each row
    changes: tuple = ()  # each a hypothesis and what replaces it, if anything
    is_true: bool = True  # False means only that its truth is not known
    rewritten: str = ""  # what was really handed in, if SymPy built it

    @property
    def plain(self):
        return self.text.replace("{", "").replace("}", "")

    @property
    def given(self):
        names = set(re.findall(r"\b[a-z]\b(?!=)", " ".join((self.text, self.known, *self.declared, *self.needs))))
        names |= {"n"} if "k" in names else set()
        limits = (*(h for name in sorted(names) for h in LIMITS.get(name, ())), *self.needs)
        return [kept for h in limits if (kept := dict(self.changes).get(h, h))]

    @property
    def judged(self):
        """The same statement, in what the judge can work out."""
        if self.rewritten:
            return self.rewritten
        if self.subject:
            return self.plain.replace(self.subject, f"({self.known})")
        return f"{self.known} == {re.search('{(.*)}', self.text)[1]}" if self.known else self.plain


def only_if(formula, needs):
    """With no value where they fail."""
    return f"Piecewise(({formula}, {' and '.join(needs)}))" if needs else formula


def spoiled(claim, random):
    claim, kind = claim._replace(is_true=False), random.random()
    start, end = re.search("{.*}", claim.text).span()
    # A known value says for itself what it needs, but it takes the letters' limits for granted.
    loose = claim.needs if claim.known or claim.declared else claim.given
    if kind < 0.3 and loose:
        old = random.choice(loose)
        return claim._replace(changes=((old, random.choice(("", re.sub(r" ([<>]) ", r" \1= ", old)))),))
    if kind < 0.5 and "independent(X, Y)" in claim.declared:
        return claim._replace(declared=claim.declared[:1])
    places = list(_SLIP.finditer(claim.text, start, end))
    is_number = not re.search(r"[<>=]|integer|defined", claim.text[start:end])
    if is_number and (kind > 0.75 or not places):
        new, place = f" {random.choice('+-')} 1/10**{random.choice((1, 3, 20, 20, 60))}}}", (end - 1, end)
    elif places:
        new, place = SLIPS[(found := random.choice(places))[0]], found.span()
    else:
        new, place = "{not ", (start, start + 1)
    return claim._replace(text=claim.text[: place[0]] + new + claim.text[place[1] :])
