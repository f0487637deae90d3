"""Checking a verdict: a witness at its own point, and a proof at points that meet the hypotheses."""

import re
from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

from .arithmetic import NoValue, Unsure
from .evaluation import truth, value

RATIONALS = [Fraction(text) for text in "0 1 2 3 4 5 6 -1 -2 -3 1/2 1/3 2/3 -1/2 -3/2 7/5 3/5 4/5 1/10 9/2".split()]
VALUES = [*RATIONALS, *RATIONALS[:3], *(value(text, {}) for text in ("sqrt(2)", "pi/2", "-pi"))]
CORNERS = [[Fraction(x)] for x in (0, 1, -1)]  # where a lost condition most often shows
POINTS = 25


class Opinion(NamedTuple):
    is_checked: bool
    objection: str = ""


def letters(text):
    return set(re.findall(r"\b[a-z]\b(?![\[=])", text)) - set("ij")


def holds(hypothesis, point):
    if "[i]" not in hypothesis:
        return truth(hypothesis, point)
    indices = range(1, int(point.get("n", 1)) + 1)
    return all(truth(hypothesis, point | {"i": Fraction(i)}) is True for i in indices)


def some_point(claim, random, fixed=(), preferred=()):
    """Numbers and data that meet the hypotheses, or None."""
    point, given = dict(fixed), claim.given
    for name in "xyv":
        allowed = [x for x in RATIONALS if x > 0 or f"{name}[i] > 0" not in given]
        data = random.choices(allowed, k=20)
        point.setdefault(f"{name}[]", lambda i, data=data: data[int(i) % 20])
    # In this order each letter comes after those that its hypotheses may mention.
    for name in sorted(letters(" ".join((claim.judged, *given))) - set(point), key=lambda name: (name != "n", name)):
        own = [h for h in given if name in letters(h) <= {name, *point}]
        formulas = [h.partition(" == ")[2] for h in own if h.startswith(f"{name} == ")]
        solved = [truth(formula, point) for formula in formulas if name not in letters(formula)]
        options = [x for x in solved if not isinstance(x, str | None)]
        options = options or [*preferred, *random.sample(VALUES, len(VALUES))]
        for point[name] in options:
            if all(holds(h, point) is True for h in own):
                break
        else:
            return None
    return point if all(holds(h, point) is True for h in given if not letters(h)) else None


def some_table(claim, random):
    if claim.table or "random(X, Y, Z)" not in claim.declared:
        return claim.table
    if "independent(X, Y)" in claim.declared:
        pairs = list(product(random.choices(RATIONALS, k=2), random.choices(RATIONALS, k=3)))
    else:
        pairs = [random.choices(RATIONALS[:9], k=2) for _ in range(4)]
    return [(Fraction(1, len(pairs)), {"X": x, "Y": y, "Z": random.choice(RATIONALS[:3])}) for x, y in pairs]


def read(witness):
    """Its numbers and sequences, and its joint table. An element that it leaves out is 1."""
    point, rows = {}, []
    for name, text in witness.items():
        if name.startswith("P("):
            row = dict.fromkeys("XYZ", Fraction(1))
            row |= {x: value(v, {}) for x, v in re.findall(r"(\w) == ([-\d/]+)", name)}
            rows.append((value(text, {}), row))
        elif element := re.fullmatch(r"(\w)\[(.*)\]", name):
            rest = point.get(key := f"{element[1]}[]", lambda i: Fraction(1))
            point[key] = lambda i, index=element[2], text=text, rest=rest: (
                value(text, {index: i}) if index.isalpha() or i == Fraction(index) else rest(i)
            )
        else:
            point[name] = value(text, {})
    return point, rows


def on_a_witness(claim, verdict, witness, random):
    try:
        fixed, rows = read(witness)
    except (Unsure, SyntaxError):
        return Opinion(False)
    except NoValue:
        return Opinion(True, "the witness has no value")
    stated = [h for h in claim.given if letters(h) <= set(fixed) and ("[i]" not in h or f"{h[0]}[]" in fixed)]
    if any(holds(h, fixed) not in (True, None) for h in stated):
        return Opinion(True, "the witness does not meet the hypotheses")
    point = some_point(claim, random, fixed)
    found = point and truth(claim.judged, point, rows or some_table(claim, random))
    # Where an integral or an expectation does not exist, either word may be right.
    fitting = (False, "undefined") if claim.known or claim.declared else (verdict == "undefined" and verdict,)
    return Opinion(found is not None, "" if found in (None, *fitting) else f"at the witness the claim is {found}")


def on_a_proof(claim, random):
    is_checked, varies = False, letters(claim.judged) or claim.declared and not claim.table
    # A claim that is true by construction is tried only to check the construction.
    for preferred in [*CORNERS, *[()] * (2 if claim.is_true else POINTS)] if varies else [()]:
        point = some_point(claim, random, preferred=preferred)
        found = point and truth(claim.judged, point, some_table(claim, random))
        if found in (False, "undefined"):
            return Opinion(True, f"it is {found} at { ({k: str(x)[:24] for k, x in point.items() if '[' not in k}) }")
        is_checked |= found is True
    return Opinion(is_checked)


def opinion(claim, verdict, witness=None, seed=0):
    random = Random(seed)
    if verdict == "proved":
        return on_a_proof(claim, random)
    if verdict == "vacuous":
        can_hold = any(some_point(claim, random) for _ in range(POINTS))
        return Opinion(can_hold, "the hypotheses can hold" * can_hold)
    if verdict not in ("refuted", "undefined"):
        return Opinion(False)
    if claim.is_true:
        return Opinion(True, "the claim is true by construction")
    return on_a_witness(claim, verdict, witness or {}, random)
