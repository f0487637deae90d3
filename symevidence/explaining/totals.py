"""The working for an integral, a sum or an expectation: substitutions, completed squares and recognised kernels."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ..derivation.report import Line
from ..derivation.result import library
from ..kernel.errors import Rejected
from ..syntax.binders import AVERAGES
from ..syntax.formulas import parsed
from ..syntax.substitution import body_at, canonical, fresh, replace, substitute
from ..syntax.terms import ONE, ZERO, Term, add, conjuncts, infinite, make, mul, subterms, variable
from ..syntax.walk import without_minus
from ..tactics.calculus.substitutions import BREAKS
from ..tactics.calculus.totals import Total
from ..tactics.scope import right_side
from ..tactics.search import OutOfTime
from .desk import Desk, NoWorking
from .traces import TOTALS, Move, evaluations

_MOST_PARTS, _MOST_LINES = 4, 5
_SILENT = ("same-range", "congruence", "scale", "add", "reverse", "empty", "single", "constant")
# In a reason, a formula in braces is in the names of the move's own variables.
_REASONS = {
    "lemma.gaussian": "a normal kernel with mean {m} and variance {1/(2*b)}",
    "lemma.gamma": "a gamma kernel with shape {a} and rate {b}",
    "gamma-integral": "the gamma integral with shape {a}",
    "lemma.beta": "a beta kernel with parameters {a} and {b}",
    "lemma.student": "a Student kernel with {2*a - 1} degrees of freedom",
    "lemma.poisson": "the exponential series at {z}",
    "exp-series": "the exponential series at {z}",
    "lemma.binomial": "the binomial theorem",
    "lemma.negative-binomial": "the binomial series",
    "integral-split": "split the range at {c}",
    "integral-reflect": "reflect the range",
    "sum-split": "split the sum after {c}",
    "sum-shift": "shift the index by {c}",
    "tonelli": "by Tonelli's theorem",
    "average_over": "average over {X}",
    "product": "by independence",
    "sample_product": "by independence",
    "expectation-of-sum": "by linearity",
}


class _Part(NamedTuple):
    coefficient: Term
    total: Term
    name: str  # of its variable, as it is shown


def outermost(term: Term) -> list[Term]:
    """Those that are not sums of data, nor products of data alone."""
    if term.op in TOTALS:
        is_summary = "call" in term.ops and (
            term.op == "Sum" or term.op == "Product" and term.free <= term.args[2].free
        )
        return [] if is_summary else [term]
    return [] if term.op in ("Limit", "Derivative", "forall") else [t for arg in term.args for t in outermost(arg)]


def _linear(term: Term, coefficient: Term = ONE) -> Iterator[tuple[Term, Term]]:
    """Coefficients, each with a total or with 1."""
    holders = [arg for arg in term.args if outermost(arg)]
    if term.op in ("add", "neg") and holders:
        yield from (p for arg in term.args for p in _linear(arg, -coefficient if term.op == "neg" else coefficient))
    elif term.op in ("mul", "div") and len(holders) == 1 and (term.op == "mul" or holders[0] is term.args[0]):
        yield from _linear(holders[0], coefficient * term.with_args(ONE if a in holders else a for a in term.args))
    else:
        yield (coefficient, term) if term.op in TOTALS and outermost(term) else (coefficient * term, ONE)


def _count(term: Term, name: str) -> int:
    return sum(_count(arg, name) for arg in term.args) if term.args else int(term.name == name)


def is_multiple_of_one_total(term: Term) -> bool:
    return len(outermost(term)) == 1 and outermost(term) == [total for _, total in _linear(term)]


class Calculation:
    """A sum of multiples of totals, taken through the moves of its proof. Bookkeeping moves get no line."""

    def __init__(self, desk: Desk, start: Term) -> None:
        self.desk, self.start, self.rest, self.parts = desk, start, ZERO, list[_Part]()
        (total,), self._was_split, self._in_view = outermost(start), False, start
        self._take(ONE, start, total.name)
        desk.restart_clock()
        try:
            self._moves = evaluations(theorem := desk.scope.evaluate(total))
        except (Rejected, OutOfTime):
            raise NoWorking from None
        self.value = self.parts[0].coefficient * right_side(theorem)

    def _take(self, coefficient: Term, term: Term, name: str) -> None:
        for factor, total in _linear(term, coefficient):
            if total is ONE:
                self.rest += factor
            else:
                self.parts.append(_Part(factor, total, name))

    def _next(self, part: _Part) -> Move | None:
        return next(iter(self._moves.get(canonical(part.total), ())), None)

    def _make(self, part: _Part, name: str = "") -> None:
        moves = self._moves[canonical(part.total)]
        move = moves.pop(0) if moves[1:] or moves[0].name.endswith(_SILENT[:2]) else moves[0]
        self.parts.remove(part)
        self._take(part.coefficient, move.conclusion.args[1], name or part.name)

    def _is_silent(self, part: _Part) -> bool:
        if (move := self._next(part)) is None:
            return False
        self._was_split |= (is_forced := move.name == "integral-split" and not part.total.ops.isdisjoint(BREAKS))
        return is_forced or move.name.endswith(_SILENT)

    def _keep_books(self) -> None:
        for _ in range(200):
            if (part := next(filter(self._is_silent, self.parts), None)) is None:
                break
            self._make(part)
        self.parts = [part for part in self.parts if part.total.args[0] is not ZERO]

    def _halved(self) -> Term | None:
        """An even function over the whole line, whose proof treats each half by itself."""
        (total,) = outermost(self.start)
        if total.op == "Integral" and all(map(infinite, total.args[1:])) and len(self.parts) == 1:
            is_split = (move := self._next(self.parts[0])) is not None and move.name == "integral-split"
            if is_split and self.desk.scope.shows(body_at(total, -variable(total.name)), "==", total.args[0]):
                return replace(self.start, total, 2 * total.with_args((total.args[0], ZERO, total.args[2])))
        return None

    def links(self) -> Iterator[tuple[Term, str]]:
        """Each right side with its reason. The last is the value, which the caller spells."""
        self._keep_books()
        if half := self._halved():
            yield self.desk.folded(half), "by symmetry"
            yield from Calculation(self.desk, half).links()
            return
        reason, is_fresh = "", True
        for _ in range(_MOST_LINES):
            self._keep_books()
            moves = {part: move for part in self.parts if (move := self._next(part))}
            if not moves or len(self.parts) > _MOST_PARTS:
                break
            exact = [part for part, move in moves.items() if move.name.endswith("antiderivative")]
            if (
                len(moves) == 2
                and self.parts[0] in exact
                and self.parts[1].coefficient is not self.parts[0].coefficient
                and (is_fresh and outermost(self.start)[0].args[0].op != "add")
                and moves[self.parts[0]].name.startswith("improper")
            ):
                self._make(exact[0])
                reason = "integrate by parts"
                continue
            if self._was_split and is_fresh:
                reason = "write out the cases"
            if reason or len(moves) > 1 or self._needs_gathering(moves):
                self._in_view = self._shown()
                yield self._in_view, reason or self._preparation(list(moves.values()), is_fresh)
            if len(moves) > 1 and all(move.name == "average_over" for move in moves.values()):
                reason = "put in the moments"
                break
            reasons = []
            for part, move in moves.items():
                name = self._new_name(part) if move.name == "substitution" else part.name
                if move.name == "average_over":
                    name = fresh("k" if move.conclusion.args[1].op == "Sum" else "x", self.desk.scope.names)
                reasons.append(self._reason(move, part.name, name))
                self._make(part, name)
            first, *others = dict.fromkeys(reasons)
            reason, is_fresh = "work out each term" if others else first, False
        yield self.value, reason

    def _needs_gathering(self, moves: dict[_Part, Move]) -> bool:
        """Not if the reader has the lemma's kernel in view already."""
        ((part, move),), (total,) = moves.items(), outermost(self.start)
        if not move.name.startswith("lemma.") or total.op != part.total.op:
            return move.name.startswith("lemma.")
        opened = Total(self.desk.scope, total)
        is_same = opened.within.shows(body_at(part.total, opened.x), "==", opened.written)
        return not is_same or "call" in self.desk.folded(total).ops or "square" in self._preparation([move], True)

    def _new_name(self, part: _Part) -> str:
        taken = self.desk.scope.names | self.start.free | {part.name, *self.desk.gate.notation.definitions}
        return next((name for name in "uvwsz" if name not in taken), fresh("u", taken))

    def _preparation(self, moves: list[Move], is_fresh: bool) -> str:
        if moves[1:]:
            return "by linearity"
        if (outermost(self.start)[0].op, self.parts[0].total.op) == ("Sum", "Integral"):
            return "write each term as an integral, and add them up"
        x = self.parts[0].name
        exponents = [t for t in subterms(outermost(self.start)[0].args[0]) if t.op == "exp" and x in t.free]
        is_spread = len(exponents) > 1 or any(_count(t, x) > 1 for t in exponents)
        if moves[0].name == "lemma.gaussian" and is_spread and is_fresh:
            return f"complete the square in `{x}`"
        return f"collect the factors in `{x}`"

    def _said(self, term: Term) -> str:
        spelt = self.desk.spelt(term, [self.start])
        return f"`{self.desk.folded(spelt if self.desk.scope.form(spelt - term).coefficient == 0 else term)!r}`"

    def _reason(self, move: Move, old: str, new: str) -> str:
        if move.name in _REASONS:
            pieces = _REASONS[move.name].replace("}", "{").split("{")
            return "".join(
                self._said(substitute(parsed(s), move.meanings)) if i % 2 else s for i, s in enumerate(pieces)
            )
        if move.name.startswith("lemma."):
            title = library()[move.name].heading.title.partition(".")[0]
            is_named = title.partition(" ")[0].endswith("'s")
            return "t" + title[1:] if title.startswith("The ") else f"by {title}" if is_named else "a standard result"
        if move.name == "substitution":
            return f"substitute `{old} == {self._function(move, 'g', new, move.conclusion.args[1])!r}`"
        if move.name.endswith("antiderivative"):
            found = self._primitive(move, old)
            return f"an antiderivative is `{found!r}`" if found else "by the fundamental theorem of calculus"
        if move.name.endswith("telescope"):
            found = self._primitive(move, old)
            return f"the terms are the differences of `{found!r}`" if found else "the sum telescopes"
        return ""

    def _primitive(self, move: Move, name: str) -> Term | None:
        """Of the body that the reader has in view, from which the proof may have taken out a sign or a constant."""
        opened, seen = Total(self.desk.scope, move.conclusion.args[0]), outermost(self.desk.full(self._in_view))
        if [total.op for total in seen] != [opened.binder.op]:
            return None
        with suppress(Rejected):
            if (scale := opened.multiple_of(body_at(seen[0], opened.x))) is not None:
                return self._function(move, "F", name, opened.binder, scale)
        return None

    def _function(self, move: Move, key: str, name: str, total: Term, scale: Term = ONE) -> Term:
        opened, function = Total(self.desk.scope, total), move.meanings[key]
        body = substitute(function.body, {function.parameters[0]: opened.x})
        body = body if scale is ONE else opened.within.normal(body / scale)
        spelt = self.desk.spelt(body, [self.start], opened.within)
        if key == "F" and spelt.op == "add":  # a constant says nothing
            body = add(body, *(-part for part in spelt.args if opened.x.name not in part.free))
            spelt = add(*(part for part in spelt.args if opened.x.name in part.free))
        return self.desk.folded(
            substitute(spelt if opened.within.shows(spelt, "==", body) else body, {opened.x.name: variable(name)})
        )

    def _total(self, part: _Part) -> Term:
        total, desk = part.total, self.desk
        if total.op in AVERAGES:
            return total.with_args([desk.spelt(total.args[0], [self.start])])
        ends = [end if infinite(end) else desk.spelt(end) for end in total.args[1:]]
        opened = Total(desk.scope, make(total.op, body_at(total, variable(part.name)), *ends, name=part.name))
        is_kernel = (move := self._next(part)) is not None and move.name.startswith("lemma.")
        body = (
            self._kernel(opened, opened.written)
            if is_kernel
            else desk.spelt(opened.written, [self.start], opened.within)
        )
        return make(total.op, substitute(body, {opened.x.name: variable(part.name)}), *ends, name=part.name)

    def _kernel(self, opened: Total, term: Term) -> Term:
        """It keeps the lemma's shape, so that the reader can see the parameters."""
        if opened.x.name not in term.free and term.op != "neg":
            return self.desk.spelt(term, [self.start])
        if not (plain := opened.within.normal(term)).free:
            return plain
        return term.with_args(self._kernel(opened, arg) for arg in term.args)

    def _shown(self) -> Term:
        terms = []
        for part in self.parts:
            total, factor = self._total(part), part.coefficient
            if total.op == "Integral" and self.desk.scope.shows(total.args[1], ">", total.args[2]):
                total, factor = total.with_args((total.args[0], total.args[2], total.args[1])), -factor
            if (size := without_minus(total.args[0])) is not None:
                total, factor = total.with_args((size, *total.args[1:])), -factor
            terms.append(mul(self.desk.spelt(factor, [self.start]), total))
        return self.desk.folded(add(*terms, self.desk.spelt(self.rest, [self.start])))


def inner_working(desk: Desk, total: Term) -> list[Line]:
    """For the totals in its body, at a fixed value of its variable."""
    inner = [t for t in dict.fromkeys(outermost(total.args[0])) if canonical(t) not in desk.explained]
    varying = [t for t in inner if total.name in t.free]
    lines = [line for t in inner if t not in varying for line in working_for(desk, t)]
    if varying and total.op not in AVERAGES and total.name not in desk.scope.names:
        limits = [c for c in conjuncts(Total(desk.scope, total).range) if "oo" not in c.ops]
        if len(limits) == 1 and limits[0].args[0].op == "number":
            limits = [make(">", *limits[0].args[::-1])]
        within = desk.inside([total.name], map(desk.folded, limits))
        lines += [line for t in varying for line in working_for(within, t)]
    return lines


def working_for(desk: Desk, total: Term) -> list[Line]:
    """From a total to its value, if the proof took a step worth showing."""
    with suppress(NoWorking, Rejected, OutOfTime):
        *links, (value, reason) = Calculation(desk, total).links()
        if total.op == "Product":
            reason = "collect the factors"
        if reason or links:
            shown = desk.folded(desk.spelt(value, [total]))
            lines = inner_working(desk, total) + desk.chain(desk.folded(total), [*links, (shown, reason)])
            desk.explained[canonical(total)] = lines[-1].number if lines else 0
            return lines
    return []
