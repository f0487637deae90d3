"""The forms that are one move away from a given one: a row of the table, or a rearrangement of a sum or a product."""

from collections.abc import Container, Iterator
from fractions import Fraction
from itertools import islice, product

from ..syntax.terms import ONE, Term, add, make, mul, subterms
from .cancelling import Locations, cancelled
from .forms import (
    ARITHMETIC,
    factors,
    is_negative,
    logarithm,
    summands,
    swapped,
    tidied,
    unsigned,
    with_logarithms_apart,
)
from .helpers import call, template
from .rewrites import REWRITES, Rewrite, kind, replacements


def _by_logarithms(term: Term) -> Iterator[Term]:
    """As the exponential of its logarithm; and again with the signs of its inputs set aside."""
    yield make("exp", cancelled(logarithm(term))[0])
    odd = {x: power for x, power in factors(term)[1].items() if x.op == "variable" and power % 2}
    for signed in dict.fromkeys(filter(None, (*zip(odd), tuple(odd)))):
        size = tidied(mul(term, *((make("Abs", x) / x) ** odd[x] for x in signed)))
        yield mul(*(call("sign_of", x) for x in signed), make("exp", logarithm(size)))


def _collected(term: Term, around: Term, locations: Locations, together: bool = False) -> Term:
    """With each outermost sum that holds this part collected."""
    if term.size < around.size or term is around and term.op != "add" or around not in subterms(term):
        return term
    if term is not around:
        term = term.with_args(_inside(arg, around, locations, together) for arg in term.args)
    return cancelled(term, locations, together)[0] if term.op in ARITHMETIC else term


def _inside(term: Term, around: Term, locations: Locations, together: bool) -> Term:
    if term.op in ARITHMETIC or term.op == "pow" and term.args[1].is_integer_literal:
        return (
            term if term is around else term.with_args(_inside(arg, around, locations, together) for arg in term.args)
        )
    return term if term is around else term.with_args(_collected(arg, around, locations, together) for arg in term.args)


_PAIRS = [row for row in REWRITES if row.new.startswith("loggamma(p) + lgamma_diff")]
_MEANS = [row for row in REWRITES if row.partners == "means"]
_SADDLES = [row for row in REWRITES if "log_beta(" in row.old + row.new]
(_PAIR_BY_TANGENT,) = (row for row in REWRITES if row.old.startswith("lgamma_diff") and "lgamma_gap" in row.new)
(_PAIR_AS_BETA,) = (row for row in _SADDLES if row.old.startswith("lgamma_diff"))


def _gammas(form: Term) -> tuple[int, int]:
    return sum({"loggamma": 2, "log_beta": 3}.get(kind(t), 0) for t in subterms(form)), form.size


def _sweep(start: Term, rows: list[Rewrite], locations: Locations) -> Iterator[tuple[Term, Term]]:
    """The order matters little, so each step takes only the largest parts that give way."""
    level, width = [start], 12 if rows is _PAIRS else 4
    while level:
        found: dict[Term, Term] = {}
        for parent in level:
            parts, before = [part for part in subterms(parent) if part.args and part.free], len(found)
            for part in sorted(parts, key=lambda part: (kind(part) != "loggamma", -part.size, part.digest)):
                for new in replacements(part, parts, locations, rows):
                    if _gammas(tidied(changed := swapped(parent, part, new)))[0] < _gammas(parent)[0]:
                        found[tidied(changed if rows is _PAIRS else _collected(changed, new, ()))] = parent
                if len(found) > before + width:
                    break
        level = sorted(found, key=_gammas)[:width]
        yield from ((form, found[form]) for form in level)


def _with_each_pair(form: Term, row: Rewrite) -> Term:
    for pair in [part for part in subterms(form) if kind(part) == "lgamma_diff"]:
        form = swapped(form, pair, next(replacements(pair, [], (), [row])))
    return cancelled(form)[0]


def sweeps(term: Term, locations: Locations) -> Iterator[tuple[Term, Term]]:
    """Forms with their parents, as all the log gammas go in one manner. Measuring shows no gain until the last has."""
    yield from (paired := list(_sweep(term, _PAIRS, locations)))
    yield from _sweep(term, _SADDLES, locations)
    yield from _sweep(term, _MEANS, locations)
    for parent in (form for form, _ in paired if "loggamma" not in form.ops and form.size < 100):
        yield _with_each_pair(parent, _PAIR_BY_TANGENT), parent
    for parent, _ in paired:  # two pairs with the same gap are a ratio of two negative binomial laws
        if "loggamma" not in (form := _with_each_pair(parent, _PAIR_AS_BETA)).ops:
            yield form, parent
            yield from _sweep(form, _SADDLES, locations)
            break


def gathered(term: Term, locations: Locations) -> Iterator[Term]:
    """With all the logarithms that one input multiplies as a single ratio, whose distance from 1 is exact."""
    ratios: dict[Term, dict[Term, Fraction]] = {}
    rest = []
    for part in summands(term):
        logs = [base for base, power in factors(part)[1].items() if base.op == "log" and power == 1]
        if len(logs) != 1:
            rest.append(part)
            continue
        for share in summands(tidied(part / logs[0])):
            number = factors(share)[0]
            ratios.setdefault(tidied(share / number), {})[logs[0].args[0]] = number
    choices = []
    for multiplier, powers in ratios.items():
        unit = min(map(abs, powers.values()))
        above, below = (mul(*(x for x, power in powers.items() if power == way * unit)) for way in (1, -1))
        if multiplier.free and ONE not in (above, below) and all(abs(power) == unit for power in powers.values()):
            gaps = cancelled(above - below, locations)
            choices.append([unit * multiplier * call("log_ratio", above, below, gap) for gap in gaps])
        else:
            rest += [power * multiplier * make("log", x) for x, power in powers.items()]
    yield from (tidied(add(*rest, *chosen)) for chosen in islice(product(*choices), 9) if chosen)


def _throughout(term: Term, parts: list[Term], locations: Locations) -> Iterator[Term]:
    """One row at all its innermost places at once, as when several exponentials are all near 1."""
    for row in REWRITES:
        old, changed = template(row.old), term
        places = [part for part in parts if kind(part) == kind(old)]
        places = [part for part in places if not set(subterms(part)[1:]) & set(places)]
        if len(places) > 1 and old.size < 4 and template(row.new).free <= old.free:
            for place in places:
                changed = swapped(changed, place, next(replacements(place, [], locations, [row]), place))
            yield (changed := tidied(changed))
            yield cancelled(changed, locations)[0]


def _by_conjugates(total: Term, locations: Locations) -> Iterator[Term]:
    for root in (part for part in total.args if any(base.op == "sqrt" for base in factors(part)[1])):
        rest = tidied(total - root)
        yield from (gap / (rest - root) for gap in cancelled(rest**2 - root**2, locations))


def neighbours(term: Term, locations: Locations, places: Container[Term] | None = None) -> Iterator[Term]:
    parts = [part for part in subterms(term) if part.args and not part.is_statement]
    chosen = [part for part in parts if part.free and (places is None or part in places)]
    yield from gathered(term, locations)
    yield from _throughout(term, chosen, locations)
    for part in chosen:
        for new in replacements(part, parts, locations, REWRITES):
            yield (plain := tidied(changed := swapped(term, part, new)))
            yield tidied(_collected(changed, new, locations))
            if part.op in ("erfc", "pow", "cosh", "tanh"):
                yield with_logarithms_apart(plain)
                yield with_logarithms_apart(tidied(_collected(changed, new, locations, True)))
        if part.op == "add" or part.op == "div" and "add" in part.ops:
            for new in (*cancelled(part, locations), *cancelled(part, locations, True)):
                yield tidied(swapped(term, part, new))
        if part.op == "log" and "div" in part.ops:
            yield from (tidied(swapped(term, part, logarithm(x))) for x in cancelled(part.args[0], locations, True))
        if part.op in ("mul", "div") and not part.ops.isdisjoint({"exp", "expm1", "gamma", "pow"}) or part is term:
            yield from (tidied(swapped(term, part, new)) for new in _by_logarithms(part))
        if part.op == "div" and part.args[1].op == "add":  # rescaling against overflow
            for scale in map(unsigned, part.args[1].args[:3]):
                above, below = (add(*(s / scale for s in summands(side))) for side in part.args)
                yield tidied(swapped(term, part, above / below))
        for new in _by_conjugates(part, locations) if part.op == "add" else ():
            yield tidied(swapped(term, part, new))
        if part.op == "add" and len(part.args) == 2 and is_negative(part.args[1]):
            first, second = part.args[0], tidied(-part.args[1])
            gap = cancelled(logarithm(first) - logarithm(second))[0]
            yield tidied(swapped(term, part, second * make("expm1", gap)))
            yield tidied(swapped(term, part, -first * make("expm1", -gap)))
