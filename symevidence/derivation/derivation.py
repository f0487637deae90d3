"""The steps that an author writes a derivation with."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace

from ..errors import InputError, suggestion
from ..kernel import axioms, theorem as kernel
from ..kernel.theorem import Theorem
from ..syntax.chance import is_about_chance
from ..syntax.names import DRAWN
from ..syntax.notation import statement_of
from ..syntax.sequences import is_element, stem_of
from ..syntax.substitution import substitute
from ..syntax.terms import RELATIONS, TRUE, Term, all_of, conjuncts, make, subterms, variable
from ..tactics import computing
from ..tactics.algebra.simplest import simplest
from ..tactics.lemmas import Lemma
from ..tactics.logic import in_case, with_instances
from ..tactics.refuting.witnesses import Witness
from ..tactics.scope import Scope, of
from .gate import Gate, conditions_for
from .ledger import Earlier, Halt, Step, caller
from .report import Block, Report, quantified
from .scene import Source, Support
from .solving import Solving


class Derivation(Solving):
    def calc(self, start: Source) -> Chain:
        """Begin a calculation."""
        return Chain(self, self._read(start))

    def _earlier(self, result: Earlier | str) -> tuple[Report, Theorem]:
        earlier = self._look_up(result) if isinstance(result, str) else result
        report, theorem = earlier.checked()
        self._ledger.earlier += [earlier] * (theorem is not None)
        if report.id not in self._report.depends_on:
            self._report.depends_on.append(report.id)
        self._report.cited = sorted({*self._report.cited, *report.cited})
        if theorem is None:
            raise Halt(f"{caller()}: it rests on {report.id}, whose verdict is {report.verdict}")
        return report, theorem

    def formula(self, result: Earlier | str, **values: Source) -> Term:
        """The closed form of an earlier result, with values for its variables."""
        report, _ = self._earlier(result)
        if report.closed_form is None:
            raise InputError(f"{report.id} has no formula.")
        return self._notation.fold(
            substitute(report.closed_form.full, {name: self._full(v) for name, v in values.items()})
        )

    def tidy(self, expression: Source) -> Term:
        """A simpler spelling, for use in a definition. It is only a proposal until a step proves something with it."""
        return self._notation.fold(simplest(self._ledger.scope, self._full(expression), self._familiar))

    def use(self, result: Earlier | str, why: str = "", *, every: str = "", **values: Source) -> Step:
        """Apply an earlier result, proving its hypotheses. It holds for all values of the variables in `every`."""
        report, theorem = self._earlier(result)
        parts = [
            t
            for statement in (theorem.conclusion, *theorem.hypotheses)
            for t in subterms(statement, under_binders=True)
        ]
        self._notation.sequences.arities |= {stem_of(t): len(t.args) for t in parts if is_element(t)}
        known = {stem_of(t) for t in parts if t.op == "call" and DRAWN not in t.name}.union(
            theorem.conclusion.free, *(h.free for h in theorem.hypotheses)
        )
        for name in values.keys() - known:
            raise InputError(f"{report.id} has no variable '{name}'.{suggestion(name, known)}")
        defined = {name: name for name in known & self._notation.definitions.keys()}
        meanings, names = self._meanings(defined | values), every.replace(",", " ").split()
        instance = kernel.instantiate(theorem, meanings)
        stated = conjuncts(kernel.instantiate(kernel.assume(all_of(*Gate(report).given)), meanings).conclusion)
        conditions = [part for part in stated if not part.free.isdisjoint(names)]

        def prove(goal: Term) -> Theorem:
            proof = self._ledger.scope.assuming(*conditions).settle(instance)
            return _generalised(proof, names, conditions)

        if report.statement and is_about_chance(report.statement.full):  # so that its statistics can be put back
            numbers = {name: value for name, value in meanings.items() if isinstance(value, Term)}
            self._notation.expand(substitute(report.statement.full, numbers))
        shown = self._notation.fold(quantified(instance.conclusion, names, conditions))
        value = (
            report.closed_form
            and kernel.instantiate(kernel.assume(make("defined", report.closed_form.full)), meanings).conclusion.args[0]
        )
        return self._step(shown, why, prove, value and self._notation.fold(value), uses=report.id)

    def cite(self, name: str, why: str = "", **values: Source) -> Step:
        """Apply a theorem from the list of cited ones, proving its hypotheses."""
        if name not in axioms.CITED:
            raise InputError(f"'{name}' is not a theorem that can be cited.{suggestion(name, axioms.CITED)}")
        instance = kernel.axiom(name, self._meanings(values))
        return self._step(
            self._notation.fold(instance.conclusion), why or name, lambda _: self._ledger.scope.settle(instance)
        )

    def apply(self, axiom: str, why: str = "", *, using: Support | None = None, **values: Source) -> Step:
        """Apply one of the kernel's axioms, proving its premises. A value that a premise computes may be left out."""
        if axiom not in axioms.RULES:
            raise InputError(f"There is no axiom '{axiom}'.{suggestion(axiom, axioms.RULES)}")
        meanings, theorems = self._meanings(values), []

        def conclusion() -> Term:
            scope = self._scope(using)
            theorems.append(scope.apply(axiom, *scope.theorems, **meanings))  # type: ignore[arg-type]
            return theorems[0].conclusion

        shown = self._notation.fold(self._ledger.compute(conclusion, f"apply {axiom}"))
        return self._step(shown, why or axiom.replace("-", " "), lambda _: theorems[0])

    def noting(self, result: Earlier, lemma: Lemma) -> Lemma:
        """The same lemma, which is listed among what this result uses once the search takes it."""

        def instance(values: Mapping[str, Term]) -> Theorem:
            theorem = lemma.instance(values)
            self._earlier(result)
            return theorem

        return replace(lemma, instance=instance)

    # Blocks

    @contextmanager
    def fix(self, names: str, *conditions: Source) -> Iterator[Step]:
        """Work with arbitrary values that meet the conditions. The block's last step then holds for all of them."""
        ledger, listed = self._ledger, tuple(names.replace(",", " ").split())
        shown = [statement_of(self._read(condition, listed)) for condition in conditions]
        for name in set(listed) & (ledger.scope.names | self._notation.definitions.keys() | self._random):
            raise InputError(f"'{name}' is already in use, so it cannot stand for an arbitrary value.")
        outside, hypotheses, full = (ledger.scope, list(ledger.hypotheses), list(map(self._notation.expand, shown)))
        ledger.blocks.append(Block(listed, tuple(shown), len(ledger.lines)))
        try:
            self._assume(*full)
            self._last = None
            yield (block := Step())
        finally:  # an exception that the author catches must not leave the conditions in force
            ledger.blocks.pop()
            ledger.scope, ledger.hypotheses = outside, hypotheses
        if (last := self._last) is None:
            raise InputError("The block has no step.")
        block.shown, block.value, block.line = quantified(last.shown, listed, shown), last.value, last.line
        if last.theorem is not None and kernel.establishes(
            last.theorem, last.theorem.conclusion, [*outside.given, *full]
        ):
            block.theorem = _generalised(last.theorem, listed, full)
        elif last.theorem is not None:  # it rests on a step that was only assumed
            block.theorem = kernel.assume(self._notation.expand(block.shown))
            ledger.scope = outside.assuming(block.theorem.conclusion)
        self._last = ledger.keep(block)

    def case(self, *conditions: Source) -> AbstractContextManager[Step]:
        """Work under extra conditions. The block's last step then holds whenever they do."""
        return self.fix("", *conditions)

    def by_cases(self, *cases: Step, why: str = "") -> Step:
        """Join cases that each end in `left == value`, with the same left side, into one piecewise formula."""
        conditions, equations = zip(*(case.shown.args for case in cases), strict=True)
        if any(equation.op != "==" or equation.args[0] is not equations[0].args[0] for equation in equations):
            raise InputError("Each case must end in an equation with the same left side.")
        pairs = [
            part
            for equation, condition in zip(equations, [*conditions[:-1], TRUE], strict=True)
            for part in (equation.args[1], condition)
        ]

        def prove(goal: Term) -> Theorem:
            scope, self._ledger.support = self._scope(cases), []  # the cases stand just above
            branches = [(c, in_case(scope, c)) for c in map(self._notation.expand, conditions)]
            return scope.settle(
                kernel.cases(*((c, with_instances(inside, goal).prove(goal)) for c, inside in branches))
            )

        return self._step(make("==", equations[0].args[0], make("Piecewise", *pairs)), why, prove)

    @contextmanager
    def largest(self, name: str, size: Source, first: Source, last: Source) -> Iterator[Step]:
        """Let `name` be an index at which `size` is largest. The block's last step must not mention it."""
        j, shown, ends = variable(name), self._read(size, [name]), (self._read(first), self._read(last))
        i = self._ledger.scope.fresh("i", j, shown, *ends)

        def in_range(index: Term) -> Term:
            return all_of(make("integer", index), all_of(make("<=", ends[0], index), make("<=", index, ends[1])))

        other = self._notation.fold(substitute(self._notation.expand(shown), {name: i}))
        with self.fix(
            name,
            *in_range(j).args,
            quantified(
                make("<=", substitute(shown, {name: i}) if name in shown.free else other, shown),
                [i.name],
                [in_range(i)],
            ),
        ) as block:
            yield (outcome := Step())
        outcome.shown = block.shown.args[0].args[1]
        f, (a, b) = of(j, self._notation.expand(shown)), map(self._notation.expand, ends)
        step = self._step(
            outcome.shown,
            "a finite set has a largest element",
            lambda goal: self._ledger.scope.apply(
                "largest-term", f=f, Q=of(self._ledger.scope.fresh("x", goal), goal), a=a, b=b
            ),
        )
        outcome.theorem = step.theorem

    # Ending

    def conclude(self, *parts: Source, formula: Source = None, why: str = "from the steps above") -> Step:
        """The result: steps and further statements together. They must give the formula as a value."""
        steps = [part if isinstance(part, Step) else self.have(part, why) for part in parts]
        theorems = [step.theorem for step in steps if step.theorem is not None]
        joined = None if len(theorems) < len(steps) else theorems[0] if len(steps) == 1 else kernel.conjoin(*theorems)
        shown = steps[0].shown if len(steps) == 1 else make("and", *(step.shown for step in steps))
        value = None if formula is None else self._read(formula)
        if value is not None and conditions_for(self._notation.expand(value), self._notation.expand(shown)) is None:
            raise InputError(
                f"The formula {value!r} is not what the result gives. It must be a whole side of an equation in the "
                "result, or the solution or the optimum that a step found."
            )
        self._last = Step(shown, joined, value)
        return self._last

    def refute(self, claim: Source, **witness: Source) -> Refutation:
        """End an erratum: the claim as printed, and values that meet its hypotheses but not the claim."""
        shown = statement_of(self._read(claim))
        self.example(**witness)
        return Refutation(shown, self._ledger.declared_examples[-1])


class Refutation:
    def __init__(self, claim: Term, witness: Witness) -> None:
        self.claim, self.witness = claim, witness


def _generalised(theorem: Theorem, names: Iterable[str], conditions: list[Term]) -> Theorem:
    theorem = theorem if all_of(*conditions) is TRUE else kernel.discharge(theorem, all_of(*conditions))
    for name in reversed(list(names)):
        theorem = kernel.generalise(theorem, name)
    return theorem


class Chain(Step):
    """A calculation, one line a call. As a step, it relates its first term to its last."""

    def __init__(self, derivation: Derivation, start: Term) -> None:
        super().__init__(value=start)
        self._derivation, self._start, self._lines = derivation, start, 0
        self._before = self._after = derivation._ledger.scope

    def _line(self, relation: str, right: Term, why: str, using: Support | None) -> Chain:
        d, ledger = self._derivation, self._derivation._ledger
        relations = {relation, self.shown.op} - {"True"}
        way = next((way for way in "<>" if relations <= {"==", way, way + "="}), None)
        if way is None:
            raise InputError("A calculation cannot mix < with >.")
        is_unbroken = ledger.scope is self._after
        shown = make(relation, d._read(self), right)
        line = ledger.record(
            shown, why, lambda goal: d._scope(using).prove(goal), continues=is_unbroken and self._lines > 0
        )
        self.shown = make(next(op for op in (way, way + "=", "==") if op in relations), self._start, right)
        if self._lines == 0 or line.theorem is None:
            self.theorem = line.theorem
        elif self.theorem is not None:
            self.theorem = self._joined(self.theorem, line.theorem)
        self.value, self.line, self._lines = right, line.line, self._lines + 1
        if ledger.scope is self._after and is_unbroken:  # forget the chain's earlier ends
            self._before.evaluated.update(ledger.scope.evaluated)
            ledger.scope = self._before
        else:
            self._before = ledger.scope
        d._last = ledger.keep(self)
        self._after = ledger.scope
        return self

    def _joined(self, earlier: Theorem, line: Theorem) -> Theorem | None:
        goal, scope = self._derivation._notation.expand(self.shown), self._derivation._ledger.scope
        if {earlier.conclusion.op, line.conclusion.op, goal.op} <= RELATIONS:
            return kernel.chain(earlier, line)
        return Scope(scope.search).glue(
            goal, earlier, line
        )  # a two-sided limit or a divergence is more than a comparison

    def eq(self, right: Source, why: str = "", *, using: Support | None = None) -> Chain:
        return self._line("==", self._derivation._read(right), why, using)

    def le(self, right: Source, why: str = "", *, using: Support | None = None) -> Chain:
        return self._line("<=", self._derivation._read(right), why, using)

    def lt(self, right: Source, why: str = "", *, using: Support | None = None) -> Chain:
        return self._line("<", self._derivation._read(right), why, using)

    def ge(self, right: Source, why: str = "", *, using: Support | None = None) -> Chain:
        return self._line(">=", self._derivation._read(right), why, using)

    def gt(self, right: Source, why: str = "", *, using: Support | None = None) -> Chain:
        return self._line(">", self._derivation._read(right), why, using)

    def evaluate(self, why: str = "", *, over: str | None = None, using: Support | None = None) -> Chain:
        """Compute the next line: work out integrals, sums, limits and derivatives, or only those over one variable."""
        d = self._derivation
        value = d._ledger.compute(
            lambda: computing.value_of(d._scope(using), d._full(self), d._familiar, over), f"evaluate {self.value!r}"
        )
        return self._line("==", d._notation.fold(value), why, using)

    integrate = limit = simplify = evaluate
