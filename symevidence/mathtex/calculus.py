"""Integrals, limits, derivatives and evaluation brackets, and how far each reaches."""

from abc import abstractmethod
from itertools import pairwise

from ..syntax.substitution import substitute
from ..syntax.terms import INFINITY, ONE, ZERO, Term, infinite, make, subterms, variable
from .arithmetic import Items
from .grammar import NOTHING, Node, run_of, scripted
from .operators import (
    SIDES,
    differential,
    end_for,
    free_in,
    index_of,
    is_derivative,
    operator_of,
    orders,
    sided,
    summed,
    with_fractions,
    with_plain_differentials,
)
from .series import Series
from .symbols import bracket, label, legal, letters, name_of, names_in, symbol, without_power
from .tokens import Unreadable

_USUAL_VARIABLES = "uvzyxtsw"
_EVALUATING = ("()", "[]", "{}", "at")
_JUMPS = {"floor", "ceiling", "sign", "Piecewise", "Indicator"}


class Calculus(Series):
    @abstractmethod
    def applied(self, items: Items) -> tuple[Term, Items] | None:
        """A function with its argument, if the run starts with one."""

    def factor(self, items: Items) -> tuple[Term, Items]:
        head, (base, below, above) = items[0], items[0].scripts
        if operator_of(head) and head.primes or base.text == "Limit" and above is not NOTHING:
            raise Unreadable("a mark on a sum, an integral or a limit is not understood")
        match operator_of(head):
            case "Sum" | "Product":
                return self._series(head, items[1:])
            case "Integral":
                return self._integral(head, with_plain_differentials(items[1:]))
            case "Limit":
                return self._limit(below, items[1:])
        if base[:2] == ("letter", "partial") and name_of(below) and items[1:]:
            head = Node(
                "fraction", "div", (scripted(base, above=above), run_of([base, scripted(*below.scripts[:2], above)]))
            )
        if is_derivative(head):
            return self._derivative(head, items[1:])
        if is_derivative(base):
            raise Unreadable("a derivative bears a script. Put it in brackets with what it acts on")
        if base[:2] == ("fence", "angle") and below is NOTHING and base.parts[0].kind != "list":
            return self.raised(self.quantity(run_of([Node("word", "mean"), base])), above), items[1:]
        if base[:2] == ("fence", "angle") and len(below.items) == 2 and (point := bracket(below.items[1])):
            weighted = (below, Node("times", "×"), base._replace(text="()"), Node("letter", "d"), point.entries[0])
            return self.raised(self._integral(Node("big", "Integral"), weighted)[0], above), items[1:]
        if (
            head[:2] == ("letter", "d")
            and items[1:]
            and name_of(items[1]) in self.vocabulary.dummies
            and "d" not in self.bound
        ) and len(items) == 2:
            raise Unreadable("a differential stands outside an integral")
        if base.kind == "fence" and below is not NOTHING and (above is not NOTHING or below.kind == "chain"):
            if base.text not in _EVALUATING or head.primes or below.text in SIDES:
                raise Unreadable(
                    "the scripts of a bracket are not understood. To evaluate F, write [F]_a^b or [F]_{x=a}"
                )
            if base.text == "()" and above.text == "2" and below.kind != "chain":
                self.guess("(a)_n^2 may be a square or an evaluation", "Write [F]_a^b, or the product")
            return self._evaluated(base.parts[0], below, above), items[1:]
        if (
            self.usage.is_transposed(head)
            and items[1:2] == (without_power(head),)
            and (total := self._squares(items[1]))
        ):
            return total, items[2:]
        return self.applied(items) or (self.atom(head), items[1:])

    def product(self, items: Items) -> Term:
        for position, item in enumerate(items):
            base, below, above = item.scripts
            if base.kind == "evaluate":
                fenced = scripted(Node("fence", "[]", (run_of(items[:position]),)), below, above)
                return self.product((fenced, *items[position + 1 :]))
        return super().product(with_fractions(items))

    def regrouped(self, node: Node) -> Node:
        terms, signs = list(node.parts), node.text
        if any(item.scripts[0].kind == "evaluate" for term in terms[1:] for item in term.items):
            self.guess("a bar may evaluate one term or all", "Write [F]_a^b around what it evaluates")
        for first, term in enumerate(terms):
            if term.kind == "dots" and 0 < first < len(terms) - 1 and set(signs) == {"+"}:
                return self._from_dots(terms, first)
            for position, item in enumerate(term.items):
                if last := self._reach(item, term.items[position + 1 :], terms[first + 1 :]):
                    ending = with_plain_differentials(terms[first + last].items)
                    end = differential(ending) if operator_of(item) == "Integral" else None
                    inside = [
                        run_of(term.items[position + 1 :]),
                        *terms[first + 1 : first + last],
                        run_of(ending[:end]),
                    ]
                    body = summed("+" + signs[first + 1 : first + last + 1], inside)
                    merged = run_of([*term.items[: position + 1], body, *(ending[end:] if end else ())])
                    parts = (*terms[:first], merged, *terms[first + last + 1 :])
                    return self.regrouped(Node("sum", signs[: first + 1] + signs[first + last + 1 :], parts))
        return node

    def _reach(self, operator: Node, body: Items, later: list[Node]) -> int:
        """Over how many later terms an operator goes on."""
        kind, index = operator_of(operator), index_of(operator)
        if not kind or not later or not body:
            return 0
        if kind == "Integral":
            ends = [differential(with_plain_differentials(items)) for items in (body, *(t.items for t in later))]
            if ends[0] == 0 and body[2:] and free_in(name_of(body[1]), tuple(later)):
                self.guess("an integral that starts with its differential may take one term or all", "Add brackets")
            return next((count for count, end in enumerate(ends) if end is not None), 0)
        needed = [count for count, term in enumerate(later, 1) if index and free_in(index, (term,))]
        if needed and kind == "Limit":
            return needed[-1] * (self.choices.pick(("a limit", body), "runs on", "ends") == "runs on")
        if needed and index not in self.bound:
            return needed[-1]
        is_open = kind == "Sum" and bracket(body[-1]) is None and not any(map(operator_of, later[0].items))
        return int(is_open and self.choices.pick("a sum", "ends", unlikely=("runs on",)) == "runs on") * len(later)

    def _integral(self, operator: Node, items: Items) -> tuple[Term, Items]:
        if (end := differential(items)) is None:
            raise Unreadable("an integral has no differential")
        body, measure, rest = items[:end], items[end + 1], items[end + 2 :]
        if not body and rest:
            body, rest = rest, ()
        if (
            symbol(measure)
            and rest
            and bracket(rest[0])
            and name_of(measure) not in self.usage.numbers - {"F", "P", "mu", "G"}
        ):
            raise Unreadable("an integral with respect to a measure is not read")
        name = name_of(measure) or self._variable_of(measure, body)
        low, high = self._ends(name, operator, body)
        with self.binding("Integral", name):
            integrand = self.product(body) if body else ONE
            if not name_of(measure):
                inner = self.term(measure)
                integrand *= make("Derivative", inner, variable(name), name=name)
                low, high = self._ends_for(inner, name, (low, high))
        if name in self.usage.matrices:
            raise Unreadable("matrices are not read")
        return make("Integral", integrand, low, high, name=name), rest

    def _ends_for(self, inner: Term, name: str, ends: tuple[Term, Term]) -> list[Term]:
        """The ends of an integral in d(2u) are those of u, or perhaps those of 2u."""
        moving = [part for part in subterms(inner, under_binders=True) if name in part.free]
        is_linear = all(
            p.op in ("variable", "add", "neg", "mul") or p.op == "div" and name not in p.args[1].free for p in moving
        )
        if not is_linear:
            self.guess(f"the ends may be those of {name} or of the differential", f"Write the integral in d{name}")
        if not is_linear or self.choices.pick("the ends", "of the variable", unlikely=("of it all",)) != "of it all":
            return list(ends)
        start, next_ = (substitute(inner, {name: point}) for point in (ZERO, ONE))
        return [end if infinite(end) else (end - start) / (next_ - start) for end in ends]

    def _variable_of(self, node: Node, body: Items = ()) -> str:
        """Which of its symbols an expression is a function of."""
        words = {part.text for part in node.walk() if part.kind == "word" and part.text.islower()}  # such as log
        names = names_in(node) - {"e", "pi_", *words} - self.bound.keys()
        defined = [name for name in self.vocabulary.definitions if name in names and name in _USUAL_VARIABLES]
        likely = defined[::-1] if body else list(self.vocabulary.dummies)
        found = [name for name in (*likely, *_USUAL_VARIABLES) if name in names] or list(names) * (len(names) == 1)
        if not found or self.vocabulary.is_strict and len(names) > 1:
            raise Unreadable("it is not clear which symbol is the variable")
        if found[0] not in likely[:1] and len(names) > 1:
            self.doubts.append(f"the variable may not be {found[0]}")
        return found[0]

    def _ends(self, name: str, operator: Node, body: Items) -> tuple[Term, Term]:
        _, below, above = operator.scripts
        if above is not NOTHING and below is not NOTHING:
            return self.term(end_for(name, below)), self.term(end_for(name, above))
        if name_of(below) in ("bb_R", "bb_R_plus"):
            return -INFINITY if name_of(below) == "bb_R" else ZERO, INFINITY
        if self.vocabulary.is_strict:
            raise Unreadable("an integral needs its two ends")
        is_whole = below is NOTHING or name_of(below).removeprefix("cal_").lower() == name.lower()
        if is_whole and (support := self.support(name, body)):
            self.endless |= {name} if below is NOTHING else set()
            return support
        self.doubts.append(f"the range of {name} is not stated")
        region = legal(label(below)) if not is_whole else "range"
        if below is NOTHING and self.choices.pick("an integral with no ends", "a range", "the line") != "a range":
            return -INFINITY, INFINITY
        return variable(f"{region}_start"), variable(f"{region}_end")

    def _limit(self, below: Node, items: Items) -> tuple[Term, Items]:
        below, *conditions = below.entries
        if below.kind != "chain" or below.text not in ("to", "down", "up") or not (name := name_of(below.parts[0])):
            raise Unreadable("the subscript of a limit is not understood")
        target, mark = sided(below.parts[1])
        sides = {mark, {"down": "+", "up": "-"}.get(below.text, "")}
        for condition in conditions:
            if condition.text in ("<", ">", "!=") and condition.parts == (below.parts[0], target):
                sides.add({">": "+", "<": "-"}.get(condition.text, ""))
            else:
                self.guess("a condition under a limit was not read", "Name a side as in 0^+, or give a hypothesis")
        if len(side := "".join(sides)) > 1 or letters(target) & SIDES.keys():
            raise Unreadable("the side of a limit is not understood. Write it at the end, as in (a + b)^+")
        point = self.term(target)
        if not side and not infinite(point):
            is_bounded = name in self.vocabulary.stated or name in ("sigma", "tau") and point is ZERO
            is_clear = self.vocabulary.is_strict and not is_bounded
            side = "+-" if is_clear else self.choices.pick(("a limit", below), "+-", "+", "-")
        with self.binding("Limit", name):
            body = self.product(items)
        if name not in body.free or any(other[0].isupper() or "_" in other for other in body.free - {name}):
            self.mind_the_text(f"other symbols may vary with {name}")
        if name not in body.free:
            raise Unreadable(f"the limit does not show how its term varies with {name}")
        return make("Limit" + side * (not infinite(point)), body, point, name=name), ()

    def _derivative(self, node: Node, items: Items) -> tuple[Term, Items]:
        (mark, *operand), under = node.parts[0].items, node.parts[1].items
        variables = orders(mark.scripts[2], under)
        base, below, above = items[0].scripts if items and not operand else (NOTHING,) * 3
        is_at = base.kind == "fence" and base.text in _EVALUATING and below[:2] == ("chain", "==") and above is NOTHING
        if is_at and below.parts[0] in variables:  # the derivative is taken first
            return self._evaluated(run_of([node, base._replace(text="()")]), below, above), items[1:]
        if operand:
            body, rest = tuple(operand), items
        else:
            with self.binding("Derivative", *(name_of(without_power(v)) for v in variables)):
                rest = self.signed(items)[1]
            if rest and self.choices.pick(("a derivative", items), "of all", "of one factor") == "of all":
                rest = ()
            body = items[: len(items) - len(rest)]
        if not (found := self._differentiated(body, variables)) and self.vocabulary.is_strict:
            raise Unreadable("a derivative does not show how its term varies. Write the function out, or declare it")
        return found or self.quantity(run_of([node, *(() if operand else body)])), rest

    def _differentiated(self, body: Items, variables: list[Node]) -> Term | None:
        names, written = [], names_in(run_of(body))
        for node in variables:
            found = symbol(node)
            if not found or found.power.text not in ("", "2") or letters(found.below) & self.usage.counters:
                return None
            estimate = found._replace(stem=f"{found.stem}_hat").name
            is_estimate = estimate in written and found.name not in written
            if is_estimate and self.vocabulary.is_strict:
                raise Unreadable(f"the derivative is in {found.name}, but its term has {estimate}. Use one name")
            if is_estimate and not any(name_of(a) and bracket(b) for a, b in pairwise(body)):
                return None  # only a function such as L(theta) can be differentiated and then taken at an estimate
            names.append(estimate if is_estimate else found.name)
        if not self.depth or any(name in self.usage.matrices for name in names):
            return None
        points = [self.meaning(name) if name not in self.bound else None for name in names]
        with self.binding("Derivative", *names):
            known = self.vocabulary.definitions.get(name_of(run_of(body)))
            arguments = [variable(name) for name in known.parameters] if known else []
            term = arguments and self.meaning(name_of(body[0]), arguments, is_function=True) or self.product(body)
        if not set(names) <= term.free and (term.op == "variable" or len(names) == 1 and term.free):
            return None  # it varies in a way that is not written
        for name, node in zip(names, variables, strict=True):
            term = make("Derivative", term, variable(name), name=name)
            term = term if node.scripts[2] is NOTHING else term / (2 * variable(name))
        return substitute(term, {name: point for name, point in zip(names, points, strict=True) if point})

    def _evaluated(self, body: Node, below: Node, above: Node) -> Term:
        is_named = below[:2] == ("chain", "==")
        name = name_of(below.parts[0]) if is_named else self._variable_of(body)
        if not name:
            raise Unreadable("the subscript of a bracket is not understood")
        with self.binding("Limit", name):
            term = self.term(body)
        if name not in term.free:
            raise Unreadable(f"the bracket does not show how it varies with {name}")

        if above is NOTHING:
            return self._at(term, name, below, "")
        low, high = (self.term(sided(end_for(name, end))[0]) for end in (below, above))
        is_reversed = (
            infinite(low) > 0 or infinite(high) < 0 or low.op == high.op == "number" and low.number > high.number
        )
        return self._at(term, name, above, "-+"[is_reversed]) - self._at(term, name, below, "+-"[is_reversed])

    def _at(self, term: Term, name: str, end: Node, inwards: str) -> Term:
        """The value at an end. A limit stands for it where there may be none, and only if it could not differ."""
        target, side = sided(end_for(name, end))
        point, parts = self.term(target), [p for p in subterms(term, under_binders=True) if name in p.free]
        if infinite(point) or side:
            return make("Limit" + side * (not infinite(point)), term, point, name=name)
        may_lack_value = any(
            p.op == "log" or p.op == "pow" and name in p.args[0].free and p.args[1].free for p in parts
        )
        if not (inwards and may_lack_value and point in (ZERO, ONE)):
            return substitute(term, {name: point})
        if any(p.op in _JUMPS or p.op == "pow" and p.args[0] is ZERO for p in parts):
            raise Unreadable("a bracket may jump at an end, or have no value there. Write its values or its limits")
        return make("Limit" + inwards, term, point, name=name)
