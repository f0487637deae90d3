"""E, Var, P, pdf, ~ and the rest, in the kernel's terms."""

from collections.abc import Mapping, Sequence, Set
from functools import partial

from ..errors import InputError
from .binders import AVERAGES
from .conditioning import Conditioned, Observation, conditioned
from .conventions import in_kernel_terms, indicator
from .draws import almost_surely, draw, new_variable, regression, same_law
from .members import member_of
from .names import SEQUENCE
from .parser import STATISTICS
from .randoms import Randoms
from .sequences import is_element
from .substitution import canonical
from .terms import BINDERS, ONE, RELATIONS, Term, all_of, conjuncts, infinite, make, subterms
from .undeclared import refuse_bound, refuse_undeclared
from .walk import as_written

_COUNTERS = frozenset("ijklmnt")
_INDEX = frozenset({"variable", "number", "add", "neg", "mul", "div", "floor"})
_IN_SQUARE_BRACKETS = {name + SEQUENCE: name for name in ("E", "Var", "Cov", "Corr")}


def is_about_chance(term: Term) -> bool:
    return not term.ops.isdisjoint({"statistic", "~", *AVERAGES})


def spelled(term: Term, spellings: Mapping[Term, Term]) -> Term:
    """With the author's statistics in place of their meanings."""
    if term.ops.isdisjoint(AVERAGES):
        return term
    return spellings.get(canonical(term)) or term.with_args(spelled(arg, spellings) for arg in term.args)


def named(term: Term) -> Term:
    """With names for draws, and E for expectations."""
    if term.ops.isdisjoint({"call", *AVERAGES}):
        return term
    term = as_written(term)
    return term.with_args(map(named, term.args))


def with_statistics(terms: list[Term], randoms: Randoms, integers: Set[str]) -> list[Term]:
    """E[X] is an expectation, and E[i] an element of a sequence: its index is bound, whole, or a usual counter."""
    parts = [part for term in terms for part in subterms(term, under_binders=True)]
    declaring = (
        part.args[: 1 if part.op == "~" else None] for part in parts if part.op == "~" or part.name == "random"
    )
    random = {name for args in declaring for arg in args if not is_element(arg) for name in arg.free}
    random |= {part.args[0].name for part in parts if part.op == "==" and (random or randoms) and not part.args[0].args}
    whole = {name for part in parts if part.op == "integer" for name in part.free}

    def read(term: Term, indices: Set[str]) -> Term:
        if "call" not in term.ops:
            return term
        inner = indices | {term.name} if term.op in BINDERS else indices
        term = term.with_args(read(arg, inner) for arg in term.args)
        if term.op != "call" or (name := _IN_SQUARE_BRACKETS.get(term.name)) is None:
            return term
        if all(arg.free <= indices and arg.ops <= _INDEX for arg in term.args) and not randoms.named_in(term):
            return term
        if len(term.args) != STATISTICS[name]:
            raise InputError(f"{name} takes {STATISTICS[name]} argument{'s' * (STATISTICS[name] > 1)}: {term!r}.")
        return make("statistic", *term.args, name=name)

    return [read(term, (_COUNTERS | whole | integers) - random) for term in terms]


class Chance:
    """`closed_supports` says whether a density has its formula's value at the ends of its support, as in R, or 0."""

    def __init__(self, randoms: Randoms, closed_supports: bool = True) -> None:
        self.randoms, self.closed_supports = randoms, closed_supports
        self.spellings: dict[Term, Term] = {}  # of the kernel's terms that it has made
        self.possible: list[Term] = []  # that each value which a general variable is given can occur

    def translated(self, term: Term) -> Term:
        """A number keeps the names of the random variables that it depends on. A statement holds almost surely."""
        term = self._inside_out(self.randoms.written_out(term))
        return self._almost_surely(term) if term.is_statement else term

    def _almost_surely(self, statement: Term) -> Term:
        if not self.randoms.named_in(statement):
            return statement
        if statement.op in ("and", "forall"):
            return statement.with_args(map(self._almost_surely, statement.args))
        if statement.op in ("when", "implies") and not self.randoms.named_in(statement.args[0]):
            return statement.with_args((statement.args[0], self._almost_surely(statement.args[1])))
        if statement.op not in (*RELATIONS - {"!="}, "integer"):
            raise InputError(
                f"{spelled(statement, self.spellings)!r} has two readings, since it compares random variables. "
                "Put what holds almost surely inside P(...) == 1."
            )
        seed = new_variable("w", statement)
        return almost_surely(self.randoms.drawn(statement, seed), seed)

    def _inside_out(self, term: Term) -> Term:
        refuse_bound(self.randoms, term)
        if term.op == "predicate" and (term.name == "random" or self.randoms.named_in(term)):
            raise InputError(f"{term!r} can only be a hypothesis by itself.")
        if term.op in RELATIONS and any(map(infinite, term.args)):
            term = term.with_args(map(_against_infinity, term.args))
            if any(t.op == "given" for t in subterms(term)):
                raise InputError(f"In {term!r}, write defined(...) or not defined(...) to say whether it is finite.")
        if term.op in ("statistic", "~"):
            refuse_undeclared(self.randoms, term)
        written, term = term, term.with_args(map(self._inside_out, term.args)) if term.args else term
        if term.op not in ("statistic", "~"):
            return term
        subjects = [arg.args[0] if arg.op == "given" else arg for arg in term.args]
        conditions = [c for arg in term.args if arg.op == "given" for c in arg.args[1:]]
        is_law = term.op == "~"
        meaning = (
            self._has_law(*subjects, conditions=conditions)
            if is_law
            else self._statistic(term.name, subjects, conditions)
        )
        if meaning.ops & AVERAGES:
            self.spellings[canonical(in_kernel_terms(meaning))] = written
        return meaning

    def _statistic(self, name: str, subjects: list[Term], conditions: list[Term]) -> Term:
        f, g, mean = subjects[0], subjects[-1], partial(self._mean, conditions=conditions)
        match name:
            case "E":
                return mean(f)
            case "P":
                return mean(indicator(f))
            case "cdf":
                return self._mean(f, conditions, below=g)
            case "pdf":
                return self._density(f, conditions, g)
            case "Var" | "Cov" if conditions:
                return mean(f * g) - mean(f) * mean(g)
            case "Var" | "Cov":
                return mean((f - mean(f)) ** 2 if f is g else (f - mean(f)) * (g - mean(g)))
            case "Corr":
                covariance, *variances = (self._statistic("Cov", pair, conditions) for pair in ([f, g], [f], [g]))
                return covariance / make("sqrt", variances[0] * variances[1])
        if not all(condition.is_statement for condition in conditions):
            raise InputError(f"{name} given a random variable may be averaged or not. Give it a value, as in X == x.")
        if name == "entropy":
            return mean(-make("log", self._density(f, conditions, f)))
        if self.randoms.is_discrete(f) != self.randoms.is_discrete(g) or not all(map(self.randoms.named_in, (f, g))):
            raise InputError("KL compares two discrete random variables, or two continuous ones.")
        return mean(make("log", self._density(f, conditions, f) / self._density(g, [], f)))

    def _mean(self, f: Term, conditions: list[Term], below: Term | None = None) -> Term:
        """The random variables in `below` stay outside the expectation."""
        seed = new_variable("w", f, *conditions, below or f)
        subject = self.randoms.drawn(f, seed)
        subject = subject if below is None else indicator(make("<=", subject, below))
        givens = [condition for condition in conditions if not condition.is_statement]
        if self._holds_general(*givens):
            if len(givens) < len(conditions):
                raise InputError("With random(...), condition on variables or on events, but not on both.")
            return regression(subject, seed, [(self.randoms.drawn(given, seed), given) for given in givens])
        return self._conditioned(subject, conditions, seed).mean

    def _holds_general(self, *terms: Term) -> bool:
        return any(t.name in self.randoms.general for t in self.randoms.named_in(*terms))

    def _density(self, f: Term, conditions: list[Term], at: Term) -> Term:
        if self._holds_general(f, *conditions):
            raise InputError("A variable of random(...) may have no density. Declare its law, or use P or cdf.")
        seed = new_variable("w", f, *conditions, at)
        self._refuse_atoms(f)
        if not self.closed_supports:
            conditions = [c if self.randoms.is_discrete(c) else _with_other_ends(c) for c in conditions]
        value = Observation(self.randoms.drawn(f, seed), at, self.randoms.is_discrete(f))
        return self._conditioned(ONE, conditions, seed, value).mass(ONE) / self._conditioned(
            ONE, conditions, seed
        ).mass(ONE)

    def _conditioned(self, subject: Term, conditions: Sequence[Term], seed: Term, *more: Observation) -> Conditioned:
        randoms, observations, events = self.randoms, [], []
        for condition in (part for c in conditions for part in (conjuncts(c) if c.is_statement else [c])):
            if not randoms.named_in(condition):
                raise InputError(f"The condition {condition!r} holds no random variable. State it as a hypothesis.")
            sides = condition.args if condition.op == "==" else () if condition.is_statement else (condition,)
            moving = [side for side in sides if randoms.named_in(side)]
            if len(moving) == 1 and not self._holds_general(condition):
                value = next((side for side in sides if side not in moving), condition)
                observations.append(Observation(randoms.drawn(moving[0], seed), value, randoms.is_discrete(moving[0])))
                self._refuse_atoms(moving[0])
                continue
            for part in subterms(condition, under_binders=True):
                if part.op == "==" and not randoms.is_discrete(part) and not self._holds_general(part):
                    raise InputError(
                        f"{part!r} has probability 0, so conditioning on it depends on how it is approached. "
                        "Put it alone after the bar, as a term that equals a constant."
                    )
            events.append(randoms.drawn(condition, seed))
        if any(c.op == "==" for c in conjuncts(all_of(*events))) and self._holds_general(*conditions):
            self.possible.append(make(">", make("statistic", all_of(*conditions), name="P"), 0))
        return conditioned(subject, [*observations, *more], all_of(*events), seed, self.closed_supports, bool(more))

    def _refuse_atoms(self, term: Term) -> None:
        """Max(X, 0) is neither discrete nor continuous, and nor is X times a count."""
        randoms = self.randoms
        for part in () if randoms.is_discrete(term) else subterms(term, under_binders=True):
            values = part.args[::2] if part.op == "Piecewise" else part.args if part.op in ("Max", "Min") else ()
            values = tuple(filter(randoms.named_in, part.args)) if part.op == "mul" else values
            if len(set(map(randoms.is_discrete, values))) > 1:
                raise InputError(f"{part!r} may have both a density and atoms. Use P or cdf, with inequalities.")

    def _has_law(self, f: Term, law: Term, *, conditions: list[Term]) -> Term:
        """As in a hypothesis, a law whose parameters are random is the law given those variables."""
        member, valid = member_of(law)
        conditions = list(dict.fromkeys([*conditions, *self.randoms.named_in(law)]))
        givens = [condition for condition in conditions if not condition.is_statement]
        if self._holds_general(*givens):
            raise InputError("A law can be given a variable of random(...) only through an event.")
        seed = new_variable("w", f, law, *conditions)
        subject, weight, _, unsolved = self._conditioned(self.randoms.drawn(f, seed), conditions, seed)
        if unsolved:
            raise InputError(f"Before ~, the condition on {unsolved.term!r} must be linear in a continuous variable.")
        claim = all_of(valid, same_law(subject, weight, seed, draw(member.family, member, seed)))
        outer = new_variable("w", claim, seed)
        return almost_surely(self.randoms.drawn(claim, outer), outer) if givens else claim


def _with_other_ends(condition: Term) -> Term:
    """A condition also makes ends of a support."""
    other = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}.get(condition.op)
    if condition.op == "and":
        return condition.with_args(map(_with_other_ends, condition.args))
    return make(other, *condition.args) if other else condition


def _against_infinity(side: Term) -> Term:
    """A variance is infinite where the mean square is, even if the mean is too."""
    if side.op == "statistic" and side.name == "Var":
        (subject,) = side.args
        square = subject.with_args((subject.args[0] ** 2, *subject.args[1:])) if subject.op == "given" else subject**2
        return make("statistic", square, name="E")
    for statistic in (t for t in subterms(side) if t.op == "statistic" and t.name in ("Var", "Cov", "Corr", "KL")):
        raise InputError(f"To say whether {statistic!r} is finite, write defined(...) or not defined(...).")
    return side
