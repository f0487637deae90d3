"""Which conditions belong with a claim, and which keep a witness at an ordinary point."""

from collections.abc import Iterator

from ..mathtex.chance import symbols_of
from ..mathtex.conditions import for_all_indices
from ..syntax.sequences import is_element, stem_of
from ..syntax.terms import TRUE, ZERO, Term, make, subterms, variable
from ..syntax.walk import without_minus


def is_the_same(condition: Term, claim: Term) -> bool:
    """Whether assuming it might be to assume the claim. A plain bound on one symbol is not."""
    names = [side.op == "variable" for side in condition.args]
    is_plain = len(condition.free) == 1 and any(names) or all(names)
    return set(condition.args) == set(claim.args) or not is_plain and condition.free == claim.free


def outside_indices(term: Term) -> set[str]:
    """The names that are more than the index of an element."""
    if is_element(term):
        return set()
    return {term.name} if term.op == "variable" else {name for arg in term.args for name in outside_indices(arg)}


def _atoms(term: Term) -> set[str]:
    """Its variables, and its sequences with their brackets."""
    return {*term.free, *(part.name for part in subterms(term, under_binders=True) if is_element(part))}


def fits(condition: Term, symbols: set[str], random: set[str], claim: Term) -> bool:
    names = symbols_of(for_all_indices(condition))
    is_about_chance = "statistic" in condition.ops or "P(" in repr(condition)
    as_data = {atom.removesuffix("[]") for atom in _atoms(claim) if atom.endswith("[]")} - claim.free
    is_misplaced = condition.free & as_data or any(
        a.endswith("[]") and a not in _atoms(claim) and a[:-2] in claim.free for a in _atoms(condition)
    )
    is_fixed = is_about_chance or not names & random
    return condition is not TRUE and bool(names) and names <= symbols and is_fixed and not is_misplaced


def pruned(conditions: list[Term]) -> list[Term]:
    """Without repeats, and without what the others plainly imply."""

    def ordered(term: Term) -> Term:
        if term.op in (">", ">=") and term.args[1] is ZERO and term.args[0].op == "add" and len(term.args[0].args) == 2:
            first, second = term.args[0].args
            term = make(term.op, first, size) if (size := without_minus(second)) else term
        is_reversed = (
            term.op in ("<", "<=", ">", ">=") and term.args[1].free and (not term.args[0].free or "<" in term.op)
        )
        return make(term.op.translate(str.maketrans("<>", "><")), *term.args[::-1]) if is_reversed else term

    kept = list(dict.fromkeys(map(ordered, conditions)))
    bounds = [c for c in kept if c.op in (">", ">=") and c.args[1].op == "number"]

    def is_positive(term: Term, besides: Term) -> bool:
        if any(
            c is not besides and c.args[0] is term and (c.args[1].number > 0 or c.op == ">" and c.args[1] is ZERO)
            for c in bounds
        ):
            return True
        parts = term.args[:1] if term.op == "pow" else term.args if term.op in ("add", "mul", "div", "sqrt") else ()
        return (
            term.number > 0 or term.op in ("exp", "pi") or bool(parts) and all(is_positive(p, besides) for p in parts)
        )

    def is_implied(c: Term) -> bool:
        is_weaker = c.op in ("!=", ">=") and make(">", *c.args) in kept or c.op == "<=" and make("<", *c.args) in kept
        return is_weaker or c.op in ("!=", ">", ">=") and c.args[1] is ZERO and is_positive(c.args[0], c)

    return [c for c in kept if not is_implied(c)]


def ordinary_values(claim: Term, given: list[Term], symbols: set[str]) -> Iterator[Term]:
    """Positive values, and more than one of anything that is counted."""
    negative = {c.args[0] for c in given if c.op in ("<", "<=") and not c.args[1].free and c.args[1].number <= 0}
    for name in sorted(symbols & {*claim.free, *(n for c in given for n in c.free)}):
        if variable(name) not in negative:
            yield make(">", variable(name), ZERO)
    for part in subterms(claim, under_binders=True):
        may_diverge = claim.ops & {"oo", "statistic"} and part.op == "div" and part.args[1].op == "add"
        if may_diverge and part.args[1].free <= symbols & claim.free and part.args[1].size < 6:
            yield make(">", part.args[1], ZERO)
        if is_element(part) and stem_of(part) in symbols and len(part.args) == 1:
            yield for_all_indices(make(">", part.with_args([variable("i")]), ZERO))
        if part.op in ("Sum", "Product") and part.args[2].op == "variable" and part.free <= claim.free:
            yield make(">", part.args[2], part.args[1])
        if (
            part.op == "Integral"
            and all(end.op != "oo" and "oo" not in end.ops for end in part.args[1:])
            and part.free <= claim.free
        ) and part.args[1].free | part.args[2].free:
            yield make("<", *part.args[1:])
