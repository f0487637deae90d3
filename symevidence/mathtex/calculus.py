"""Sums, products, integrals, limits, derivatives and evaluation brackets, and how far each reaches."""

from abc import abstractmethod
from itertools import pairwise

from ..syntax.substitution import substitute
from ..syntax.terms import INFINITY, ONE, ZERO, Term, infinite, make, subterms, variable
from .arithmetic import OPERATORS, Arithmetic, Items
from .grammar import NOTHING, Node, run_of, scripted
from .symbols import bracket, label, legal, letters, name_of, names_in, symbol, without_power
from .tokens import Unreadable

_DIFFERENTIALS = ("d", "partial")
_USUAL_VARIABLES = "uvzyxtsw"
_SIDES = {"plus": "+", "minus": "-"}
_EVALUATING = ("()", "[]", "{}", "at")
_JUMPS = {"floor", "ceiling", "sign", "Piecewise", "Indicator"}
_NO_PATTERN = "the pattern of its dots was not found. Write it with \\sum"


def operator_of(node: Node) -> str:
    base = node.scripts[0]
    return base.text if base.kind == "big" else ""


def _index_of(operator: Node) -> str:
    below = operator.scripts[1].entries[0]
    first = below.parts[len(below.parts) == 3] if below.kind == "chain" else below
    return name_of(first)


def _free_in(index: str, items: Items) -> bool:
    """Whether the index occurs before another operator binds it."""
    for item in items:
        if operator_of(item) and _index_of(item) == index:
            return False
        if item[:2] == ("letter", index) or name_of(item) == index:
            return True
        if _free_in(index, item.parts) if item.kind == "run" else any(_free_in(index, (p,)) for p in item.parts):
            return True
    return False


def _differential(items: Items) -> int | None:
    """Where the differential of an integral that is already open stands."""
    inner = 0
    for position, item in enumerate(items):
        inner += operator_of(item) == "Integral"
        is_differential = item[:2] == ("letter", "d") and position + 1 < len(items)
        if is_differential and items[position + 1][:2] != ("letter", "d") and (inner := inner - 1) < 0:
            return position
    return None


def _with_plain_differentials(items: Items) -> Items:
    """Out of a numerator, or out of braces."""
    found: list[Node] = []
    for item in items:
        top = item.parts[0].items if item[:2] == ("fraction", "div") else ()
        if top[-2:-1] and top[-2][:2] == ("letter", "d") and not _is_derivative(item):
            found += [item._replace(parts=(run_of(top[:-2] or [Node("number", "1")]), item.parts[1])), *top[-2:]]
        elif item.kind == "word" and len(item.text) == 2 and item.text[0] == "d":
            found += [Node("letter", letter) for letter in item.text]
        else:
            found += item.parts if item.kind == "run" and item.parts[0][:2] == ("letter", "d") else [item]
    return tuple(found)


def _is_derivative(node: Node) -> bool:
    if node[:2] != ("fraction", "div"):
        return False
    (top, *_), (bottom, *rest) = (part.items for part in node.parts)
    is_marked = all(p.scripts[0].text in _DIFFERENTIALS and p.scripts[1] is NOTHING for p in (top, bottom))
    return is_marked and bool(rest) and rest[0].kind not in OPERATORS


def _with_fractions(items: Items) -> Items:
    """With a fraction for a derivative that is written dy/dx or d/dx."""
    for at, slash in enumerate(items):
        for start in (at - 1, at - 2) if slash.kind == "slash" and items[at + 2 :] else ():
            if start >= 0 and symbol(items[at + 2]):
                fraction = Node("fraction", "div", (run_of(items[start:at]), run_of(items[at + 1 : at + 3])))
                if _is_derivative(fraction):
                    return (*items[:start], fraction, *_with_fractions(items[at + 3 :]))
    return items


def _summed(signs: str, terms: list[Node]) -> Node:
    return Node("fence", "()", (Node("sum", signs, tuple(terms)),))


def _sided(point: Node) -> tuple[Node, str]:
    """A point without the sign at its end, as in 1/2^+, -1+ and 0_+, and that sign."""
    base, below, above = point.scripts
    if point.kind == "sum" and point.parts[-1] == Node("number", "0") and point.text[-1] in "+-":  # a + 0, or +0
        return Node("sum", point.text[:-1] or "+", point.parts[:-1] or point.parts), point.text[-1]
    if point.kind == "run" and point.parts[-1].kind == "letter" and point.parts[-1].text in _SIDES:
        return run_of(point.parts[:-1]), _SIDES[point.parts[-1].text]
    if point.kind in ("sum", "run"):
        last, side = _sided(point.parts[-1])
        return point._replace(parts=(*point.parts[:-1], last)), side
    if above.text in _SIDES:
        return scripted(base, below, primes=point.primes), _SIDES[above.text]
    if below.text in _SIDES:
        return scripted(base, above=above, primes=point.primes), _SIDES[below.text]
    return point, ""


def _end(name: str, node: Node) -> Node:
    """An end may name its variable, as in x = 0."""
    if node[:2] == ("chain", "==") and name_of(node.parts[0]) != name:
        raise Unreadable(f"an end names another variable than {name}")
    return node.parts[1] if node[:2] == ("chain", "==") else node


def _orders(order: Node, under: Items) -> list[Node]:
    """The variable of each differentiation. A power counts repeats, unless the order leaves no room for them."""
    marks, written = under[::2], under[1::2]
    counts = [node.text or "1" for node in (order, *(v.scripts[2] for v in written))]
    is_marked = len(marks) == len(written) and all(m.kind == "letter" and m.text in _DIFFERENTIALS for m in marks)
    if is_marked and all(count in ("1", "2", "3", "4") for count in counts) and order.kind in ("nothing", "number"):
        total, *powers = map(int, counts)
        if total == len(written):
            return [v if v.scripts[2] is not NOTHING else bracket(v) or v for v in written]
        if total == sum(powers):
            return [bracket(v) or without_power(v) for v, n in zip(written, powers, strict=True) for _ in range(n)]
    raise Unreadable("the order of a derivative is not understood. It must agree above and below, and be at most 4")


class Calculus(Arithmetic):
    @abstractmethod
    def applied(self, items: Items) -> tuple[Term, Items] | None:
        """A function with its argument, if the run starts with one."""

    @abstractmethod
    def support(self, name: str, items: Items) -> tuple[Term, Term] | None:
        """The range of a variable that has a law."""

    def factor(self, items: Items) -> tuple[Term, Items]:
        head, (base, below, above) = items[0], items[0].scripts
        if operator_of(head) and head.primes or base.text == "Limit" and above is not NOTHING:
            raise Unreadable("a mark on a sum, an integral or a limit is not understood")
        match operator_of(head):
            case "Sum" | "Product":
                return self._series(head, items[1:])
            case "Integral":
                return self._integral(head, _with_plain_differentials(items[1:]))
            case "Limit":
                return self._limit(below, items[1:])
        if base[:2] == ("letter", "partial") and name_of(below) and items[1:]:
            head = Node(
                "fraction", "div", (scripted(base, above=above), run_of([base, scripted(*below.scripts[:2], above)]))
            )
        if _is_derivative(head):
            return self._derivative(head, items[1:])
        if _is_derivative(base):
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
            if base.text not in _EVALUATING or head.primes or below.text in _SIDES:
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
        return super().product(_with_fractions(items))

    def _squares(self, vector: Node) -> Term | None:
        """The inner product of data with itself."""
        size, index = self.usage.size(name_of(vector)), Node("letter", "i")
        if not size or not name_of(vector).islower() or self.usage.arities(name_of(vector)) != {1} or "i" in self.bound:
            return None
        with self.binding("Sum", "i"):
            element = make("call", self.term(index), name=f"{name_of(vector)}[]")
        return make("Sum", element**2, 1, self.term(size), name="i")

    def regrouped(self, node: Node) -> Node:
        terms, signs = list(node.parts), node.text
        if any(item.scripts[0].kind == "evaluate" for term in terms[1:] for item in term.items):
            self.guess("a bar may evaluate one term or all", "Write [F]_a^b around what it evaluates")
        for first, term in enumerate(terms):
            if term.kind == "dots" and 0 < first < len(terms) - 1 and set(signs) == {"+"}:
                return self._from_dots(terms, first)
            for position, item in enumerate(term.items):
                if last := self._reach(item, term.items[position + 1 :], terms[first + 1 :]):
                    ending = _with_plain_differentials(terms[first + last].items)
                    end = _differential(ending) if operator_of(item) == "Integral" else None
                    inside = [
                        run_of(term.items[position + 1 :]),
                        *terms[first + 1 : first + last],
                        run_of(ending[:end]),
                    ]
                    body = _summed("+" + signs[first + 1 : first + last + 1], inside)
                    merged = run_of([*term.items[: position + 1], body, *(ending[end:] if end else ())])
                    parts = (*terms[:first], merged, *terms[first + last + 1 :])
                    return self.regrouped(Node("sum", signs[: first + 1] + signs[first + last + 1 :], parts))
        return node

    def _reach(self, operator: Node, body: Items, later: list[Node]) -> int:
        """Over how many later terms an operator goes on."""
        kind, index = operator_of(operator), _index_of(operator)
        if not kind or not later or not body:
            return 0
        if kind == "Integral":
            ends = [_differential(_with_plain_differentials(items)) for items in (body, *(t.items for t in later))]
            if ends[0] == 0 and body[2:] and _free_in(name_of(body[1]), tuple(later)):
                self.guess("an integral that starts with its differential may take one term or all", "Add brackets")
            return next((count for count, end in enumerate(ends) if end is not None), 0)
        needed = [count for count, term in enumerate(later, 1) if index and _free_in(index, (term,))]
        if needed and kind == "Limit":
            return needed[-1] * (self.choices.pick(("a limit", body), "runs on", "ends") == "runs on")
        if needed and index not in self.bound:
            return needed[-1]
        is_open = kind == "Sum" and bracket(body[-1]) is None and not any(map(operator_of, later[0].items))
        return int(is_open and self.choices.pick("a sum", "ends", unlikely=("runs on",)) == "runs on") * len(later)

    def _from_dots(self, terms: list[Node], dots: int) -> Node:
        """The first and the last term of a_1 + ... + a_n differ in one way."""
        index = Node("letter", next(name for name in "ijkl" if not any(name in letters(term) for term in terms)))
        ends: set[tuple[Node, Node]] = set()

        def merged(a: Node, b: Node) -> Node:
            if a != b and (a.kind == "number" or a[:2] != b[:2] or len(a.parts) != len(b.parts)):
                ends.add((a, b))
                return index
            return a._replace(parts=tuple(map(merged, a.parts, b.parts))) if a.parts else a

        pattern = merged(terms[0], terms[-1])
        if len(ends) != 1 or dots != len(terms) - 2 or not min(ends)[0].text.isdecimal():
            raise Unreadable(_NO_PATTERN)
        low, high = min(ends)
        for step, term in enumerate(terms[1:dots], 1):
            ends.clear()
            if merged(terms[0], term) != pattern or ends != {(low, Node("number", str(int(low.text) + step)))}:
                raise Unreadable(_NO_PATTERN)
        # The last term may show another rule, as 1/2^n does after 1/2, unless enough terms rule that out.
        is_plain = all(name_of(p) or p.kind == "number" for p in (high.parts if high.kind == "sum" else (high,)))
        is_subscript = int(low.text) < 2 and any(part.scripts[1] == index for part in pattern.walk())
        needed = 1 if is_subscript else 3 if not is_plain else 2 if high.kind == "number" or pattern == index else 1
        if dots < needed or high.kind == "number" and float(high.text) < int(low.text) + dots:
            raise Unreadable(_NO_PATTERN)
        return run_of([scripted(Node("big", "Sum"), Node("chain", "==", (index, low)), high), _summed("+", [pattern])])

    def _series(self, operator: Node, items: Items) -> tuple[Term, Items]:
        kind, (_, below, above) = operator_of(operator), operator.scripts
        index = _index_of(operator) if below is not NOTHING else self._only_index(items)
        if not index or below.kind == "list" or below.kind == "chain" and below.text not in ("==", "in", ">=", "<= <="):
            raise Unreadable(f"the range of a {kind.lower()} is not understood")
        end = self._end_of_series(kind, index, items)
        low, high = self._range(index, below, above, items[:end])
        with self.binding(kind, index):
            return make(kind, self.product(items[:end]), low, high, name=index), items[end:]

    def _only_index(self, items: Items) -> str:
        found = [name for name in sorted(self.usage.counters - self.bound.keys()) if _free_in(name, items)]
        return found[0] if len(found) == 1 else ""

    def _end_of_series(self, kind: str, index: str, items: Items) -> int:
        end = next(
            (n for n, item in enumerate(items) if n and operator_of(item) and not _free_in(index, items[n:])),
            len(items),
        )
        needed = max((n + 1 for n in range(end) if _free_in(index, items[n : n + 1])), default=0)
        needed = needed or (len(items) - len(self.signed(items)[1]) if kind == "Product" else end)
        if needed < end and bracket(items[needed]) is not None and symbol(items[needed - 1]):
            needed += name_of(items[needed - 1]) not in self.usage.numbers
        while end > needed and items[end - 1].kind in OPERATORS:
            end -= 1
        if kind == "Product" and needed < end:
            stops = [n for n in range(needed, end) if n == needed or items[n].kind in OPERATORS][:2]
            return int(self.choices.pick(("a product", items), *map(str, (*stops, end))))
        if kind == "Sum" and needed < end and items[needed].kind in OPERATORS:
            return needed
        return end

    def _range(self, index: str, below: Node, above: Node, body: Items) -> tuple[Term, Term]:
        if below.text == "<= <=":
            return self.term(below.parts[0]), self.term(below.parts[2])
        if below.kind == "chain" and below.text != "in" and (above is not NOTHING or below.text == ">="):
            return self.term(below.parts[1]), INFINITY if above is NOTHING else self.term(above)
        is_whole = below.kind != "chain" or name_of(below.parts[1]) == f"cal_{index.upper()}"
        if is_whole and above is NOTHING and (support := self.support(index, body)):
            return support
        if self.vocabulary.is_strict:
            raise Unreadable("a sum or a product needs its two ends")
        if is_whole and above is not NOTHING:
            return ONE, self.term(above)
        stems = [s.stem for item in body for part in item.walk() if (s := symbol(part)) and index in letters(s.below)]
        if is_whole and stems and (size := self.usage.size(stems[0])):
            return ONE, self.term(size)
        self.unknown.add(
            size_name := legal(f"size_of_{label(below.parts[1]) if below.kind == 'chain' else index + 's'}")
        )
        return ONE, variable(size_name)

    def _integral(self, operator: Node, items: Items) -> tuple[Term, Items]:
        if (end := _differential(items)) is None:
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
            return self.term(_end(name, below)), self.term(_end(name, above))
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
        target, mark = _sided(below.parts[1])
        sides = {mark, {"down": "+", "up": "-"}.get(below.text, "")}
        for condition in conditions:
            if condition.text in ("<", ">", "!=") and condition.parts == (below.parts[0], target):
                sides.add({">": "+", "<": "-"}.get(condition.text, ""))
            else:
                self.guess("a condition under a limit was not read", "Name a side as in 0^+, or give a hypothesis")
        if len(side := "".join(sides)) > 1 or letters(target) & _SIDES.keys():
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
        variables = _orders(mark.scripts[2], under)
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
        low, high = (self.term(_sided(_end(name, end))[0]) for end in (below, above))
        is_reversed = (
            infinite(low) > 0 or infinite(high) < 0 or low.op == high.op == "number" and low.number > high.number
        )
        return self._at(term, name, above, "-+"[is_reversed]) - self._at(term, name, below, "+-"[is_reversed])

    def _at(self, term: Term, name: str, end: Node, inwards: str) -> Term:
        """The value at an end. A limit stands for it where there may be none, and only if it could not differ."""
        target, side = _sided(_end(name, end))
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
