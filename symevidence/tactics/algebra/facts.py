"""True facts about the functions in a goal, for z3, which knows none."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, permutations
from math import floor

from ...functions import ABBREVIATIONS, FUNCTIONS, INCREASING, ODD, WAVES
from ...functions.record import Use
from ...kernel import axioms, smt, theorem as kernel
from ...kernel.algebra import as_term
from ...kernel.calculus import derivative, spelled_out
from ...kernel.errors import Rejected
from ...kernel.theorem import Theorem
from ...syntax.formulas import parsed
from ...syntax.matching import match
from ...syntax.substitution import substitute
from ...syntax.terms import BINDERS, ONE, PI, RELATIONS, Operand, Term, all_of, conjuncts, lift, make, subterms
from ..points import estimate
from ..scope import Scope

Instance = tuple[str, Mapping[str, Operand]]
_MOST_PAIRS = 15


def _gaps(statement: Term) -> list[Term]:
    return [t for t in subterms(statement) if t.op in RELATIONS and not t.ops & {"oo", "Limit"}]


def atoms(scope: Scope, statement: Term) -> list[Term]:
    """The subterms of the statement's comparisons once they are normalised."""
    found: list[Term] = []
    for comparison in _gaps(statement):
        with suppress(Rejected):
            found += subterms(scope.normal(comparison.args[0] - comparison.args[1]))
    return list(dict.fromkeys(found))


def _arguments(terms: list[Term], *ops: str) -> list[Term]:
    return list(dict.fromkeys(t.args[0] for t in terms if t.op in ops))


def unfolded(term: Term) -> Term:
    """The term with each function that exists only as a definition written out."""
    if not term.ops & ABBREVIATIONS or term.op in BINDERS:
        return term
    term = term.with_args(map(unfolded, term.args))
    return unfolded(plain) if term.op in ABBREVIATIONS and (plain := spelled_out(term)) else term


def _written(statement: Term) -> list[Term]:
    return list(dict.fromkeys([*subterms(statement), *subterms(unfolded(statement))]))


def _matches(use: Use, terms: list[Term]) -> Iterator[Mapping[str, Term]]:
    patterns = [parsed(text) for text in (use.pattern, use.beside) if text]
    whole, calls = make("add", *patterns), [t for t in terms if any(t.op == p.op for p in patterns)]
    for chosen in islice(permutations(calls, len(patterns)), 2 * _MOST_PAIRS):
        if (found := match(whole, make("add", *chosen), whole.free)) is not None:
            yield found


def _asked_for(written: list[Term], normal: list[Term], last_resort: bool) -> Iterator[tuple[Use, Instance]]:
    present = {term.op for term in (*written, *normal)}
    for name, fact in (pair for function in FUNCTIONS.values() for pair in function.facts.items()):
        for use in (use for use in fact.uses if use.last_resort == last_resort and parsed(use.pattern).op in present):
            names = sorted(parsed(fact.then).free)
            for found in _matches(use, normal if use.normalised else written):
                yield use, (name, {x: substitute(parsed(use.values.get(x, x)), found) for x in names})


def _is_equation(rule: str) -> bool:
    return all(part.op == "==" for part in conjuncts(axioms.schema(rule)[-1]))


def _by_pattern(written: list[Term], normal: list[Term], *, equations: bool) -> Iterator[Instance]:
    """The instances that the records ask for, of their equations or of their other facts."""
    return (instance for _, instance in _asked_for(written, normal, False) if _is_equation(instance[0]) == equations)


def last_resorts(scope: Scope, goal: Term) -> list[Iterator[Instance]]:
    """Small groups of instances, each of which may settle the goal: its equations, or the bounds at like points."""
    groups = defaultdict(list)
    for use, instance in _asked_for(_written(goal), atoms(scope, goal), True):
        if _is_equation(instance[0]) == (goal.op == "=="):
            groups[() if goal.op == "==" else tuple(use.values.items())].append(instance)
    return [iter(group) for group in groups.values()]


def order(scope: Scope, statement: Term) -> Iterator[Instance]:
    """Powers and the increasing functions keep order."""
    written, statement = _written(statement), unfolded(statement)
    symbolic = [t for t in written if t.op == "pow" and not t.args[1].is_integer_literal]
    symbolic = [t for t in symbolic if t.free]
    symbolic += [t for t in written if t.op == "pow" and t.free and abs(t.args[1].number) > smt.HIGHEST_POWER]
    if symbolic or statement.ops & {"log", "exp", "loggamma"}:
        for comparison in _gaps(statement):
            x, y = comparison.args
            if comparison.ops & {"log", "loggamma"} and not symbolic:
                pieces = scope.algebra.pieces(scope.form(x - y))
                scale = next((abs(n) for n, piece in pieces if as_term(piece).op == "log" and as_term(piece).free), 1)
                yield "exp-increasing", {"x": (x - y) / scale, "y": 0}
            if not comparison.ops & {"log", "loggamma"} or comparison.ops & {"exp"}:
                yield "log-increasing", {"x": x, "y": y}
            for a in dict.fromkeys(t.args[1] for t in symbolic if t.args[1].free and "variable" in (x.op, y.op)):
                yield "power-increasing", {"x": x, "y": y, "a": a}
    for op in sorted(INCREASING):
        arguments = _arguments(written, op)
        arguments += [ONE] if op == "log" else [-argument for argument in arguments[1:3] if op in ODD]
        yield from ((f"{op}-increasing", {"x": x, "y": y}) for x, y in islice(combinations(arguments, 2), _MOST_PAIRS))
    for p, q in islice(combinations(symbolic, 2), _MOST_PAIRS):
        if p.args[1] is q.args[1]:
            yield "power-increasing", {"x": p.args[0], "y": q.args[0], "a": p.args[1]}


def bounds(scope: Scope, statement: Term) -> Iterator[Instance]:
    """Tangents, convexity, and the classical bounds on the gamma function and its relatives."""
    written, normal = _written(statement), atoms(scope, statement)
    yield from _by_pattern(written, normal, equations=False)
    for x, y in permutations(_arguments(written, "gamma", "loggamma"), 2):
        if (step := scope.form(y - x)).is_number and 0 < step.coefficient < 1:
            yield "gamma-log-convex", {"x": x, "y": x + 1, "w": 1 - step.coefficient}
            yield "gamma-log-convex", {"x": y, "y": y + 1, "w": step.coefficient}
    for wave in (t for t in normal if t.op in WAVES):
        angle = wave.args[0] + PI * Fraction(wave.op == "cos", 2)
        turns = {estimate(angle / PI, point) for point in scope.sample(angle)}
        yield from (
            ("sin-sign", {"x": angle, "k": lift(k)}) for k in {floor(turn) for turn in turns if turn is not None}
        )


def identities(scope: Scope, statement: Term) -> Iterator[Instance]:
    """Identities that the normal form does not apply by itself."""
    written, normal = _written(statement), atoms(scope, statement)
    pending = _arguments(normal, *WAVES)
    for angle in islice(pending, 12):
        (n, piece), *others = scope.algebra.pieces(scope.form(angle))
        x = as_term(piece.scaled(n if others else Fraction(1, n.denominator)))
        if (y := scope.normal(angle - x)).op != "number" or y.number:
            yield from ((rule, {"x": x, "y": y}) for rule in ("sin-sum", "cos-sum"))
            pending += [
                t
                for part in (x, y)
                for t in _arguments(subterms(scope.normal(make("sin", part))), *WAVES)
                if t not in pending
            ]
    yield from _by_pattern(written, normal, equations=True)
    tangents = _arguments(normal, "atan")
    yield from (("atan-sum", {"x": x, "y": sign * y}) for x, y in combinations(tangents[:3], 2) for sign in (1, -1))
    for x, y in permutations(gammas := _arguments(normal, "gamma"), 2):
        if (step := scope.form(2 * x - y)).is_number and step.coefficient.denominator == 1:
            yield "gamma-duplication", {"x": y / 2}
    for x in gammas:
        if any((total := scope.form(x + y)).is_number and total.coefficient.denominator == 1 for y in gammas):
            yield from (("gamma-reflection", {"x": x}), ("circle-values", {}))
    if any(t.op == "binomial" for t in normal):
        yield from (("pascal", {"n": t.args[0], "k": t.args[1]}) for t in written if t.op == "binomial")
        yield from _between_binomials(scope, [t for t in normal if t.op == "binomial"])


def _between_binomials(scope: Scope, binomials: list[Term]) -> Iterator[Instance]:
    """The steps of Pascal's triangle that join two of its entries."""
    for low, high in islice(permutations(binomials, 2), _MOST_PAIRS):
        rows, places = (scope.form(b - a) for a, b in zip(low.args, high.args, strict=True))
        if all(step.is_number and step.coefficient in range(-3, 4) for step in (rows, places)):
            (n, k), down, along = low.args, int(rows.coefficient), int(places.coefficient)
            while down >= 0 and (down or along):
                way = (along > 0) - (along < 0)
                yield "binomial-absorption", {"n": n, "k": k if way > 0 else k - 1}
                if down > 0 and way >= 0:
                    yield "pascal", {"n": n + 1, "k": k + way}
                    n, down = n + 1, down - 1
                k, along = k + way, along - way


def floors(scope: Scope, statement: Term) -> list[Theorem]:
    """Two floors of multiples of one number combine into a small integer, which z3 would not find."""
    statement = unfolded(statement)
    parts = [
        t for t in subterms(statement) if t.op == "floor" or t.op == "variable" and scope.holds(make("integer", t))
    ]
    combinations_found = []
    if "floor" in statement.ops:
        for a, b in islice(combinations(parts, 2), _MOST_PAIRS):
            with suppress(Rejected):
                slopes = [scope.form(derivative(t.args[0] if t.args else t, min(a.free, default=""))) for t in (a, b)]
                if all(slope.is_number and slope.coefficient for slope in slopes):
                    ratio = slopes[0].coefficient / slopes[1].coefficient
                    combinations_found.append(ratio.denominator * a - ratio.numerator * b)
    strict = proved(scope, (("floor-strict", {"x": t.args[0]}) for t in parts if t.args))
    return strict + [scope.facts.decide(make("integer", n + j)) for n in combinations_found for j in range(-2, 3)]


def proved(scope: Scope, instances: Iterator[Instance]) -> list[Theorem]:
    """Those instances whose premises plainly hold."""
    lemmas = {}
    with suppress(Rejected):
        for rule, values in instances:
            lemma = kernel.axiom(rule, {name: lift(value) for name, value in values.items()})
            if lemma.conclusion not in lemmas and scope.holds(all_of(*lemma.hypotheses)):
                lemmas[lemma.conclusion] = scope.settle(lemma)
    return list(lemmas.values())
