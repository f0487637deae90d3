"""Sums, products, integrals, limits, derivatives and evaluation brackets, and how far each reaches."""

from abc import abstractmethod

from ..syntax.substitution import substitute
from ..syntax.terms import INFINITY, ONE, ZERO, Term, infinite, lift, make, subterms, variable
from .arithmetic import OPERATORS, Arithmetic, Items
from .grammar import NOTHING, Node, run_of, scripted
from .symbols import bracket, is_transposed, label, legal, letters, name_of, names_in, symbol, without_power
from .tokens import Unreadable

_DIFFERENTIALS = ("d", "partial")
_USUAL_VARIABLES = "uvzyxtsw"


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


def _summed(signs: str, terms: list[Node]) -> Node:
    return Node("fence", "()", (Node("sum", signs, tuple(terms)),))


class Calculus(Arithmetic):
    @abstractmethod
    def applied(self, items: Items) -> tuple[Term, Items] | None:
        """A function with its argument, if the run starts with one."""

    @abstractmethod
    def support(self, name: str, items: Items) -> tuple[Term, Term] | None:
        """The range of a variable that has a law."""

    def factor(self, items: Items) -> tuple[Term, Items]:
        head, (base, below, above) = items[0], items[0].scripts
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
            return self._evaluated(base.parts[0], below, above), items[1:]
        if is_transposed(head) and items[1:2] == (without_power(head),) and (total := self._squares(items[1])):
            return total, items[2:]
        return self.applied(items) or (self.atom(head), items[1:])

    def product(self, items: Items) -> Term:
        for position, item in enumerate(items):
            base, below, above = item.scripts
            if base.kind == "evaluate":
                fenced = scripted(Node("fence", "[]", (run_of(items[:position]),)), below, above)
                return self.product((fenced, *items[position + 1 :]))
        return super().product(items)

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
            self.doubts.append("a bar may evaluate one term or all")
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
        if len(ends) != 1 or dots != len(terms) - 2 or pattern == index or (low := min(ends)[0]).kind != "number":
            raise Unreadable("the pattern of its dots was not found")
        for step, term in enumerate(terms[1:dots], 1):
            if merged(terms[0], term) != pattern or (low, Node("number", str(int(float(low.text)) + step))) not in ends:
                raise Unreadable("the pattern of its dots was not found")
        high = next(b for _, b in ends if b.kind != "number" or len(ends) == 1)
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
        if above is not NOTHING:
            return ONE, self.term(above)
        stems = [s.stem for item in body for part in item.walk() if (s := symbol(part)) and index in letters(s.below)]
        if self.vocabulary.is_strict:
            raise Unreadable("a sum or a product needs its two ends")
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
            self.doubts.append(f"the ends may be those of {name} or of the differential")
        if not is_linear or self.choices.pick("the ends", "of the variable", unlikely=("of it all",)) != "of it all":
            return list(ends)
        start, next_ = (substitute(inner, {name: point}) for point in (ZERO, ONE))
        return [end if infinite(end) else (end - start) / (next_ - start) for end in ends]

    def _variable_of(self, node: Node, body: Items = ()) -> str:
        """Which of its symbols an expression is a function of."""
        names = names_in(node) - {"e", "pi_"} - self.bound.keys()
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
            return self.term(below.parts[1] if below[:2] == ("chain", "==") else below), self.term(above)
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
        if below.kind == "list":
            below = below.parts[0]
            self.doubts.append("a condition under a limit was not read")
        if below.kind != "chain" or below.text not in ("to", "down", "up") or not (name := name_of(below.parts[0])):
            raise Unreadable("the subscript of a limit is not understood")
        target = below.parts[1]
        marks = letters(target) & {"plus", "minus"}
        point = self.term((target.scripts[0] if target.kind == "scripted" else target.items[0]) if marks else target)
        side = "+" if "plus" in marks or below.text == "down" else "-" if marks or below.text == "up" else ""
        if not side and not infinite(point):
            side = "+-" if self.vocabulary.is_strict else self.choices.pick(("a limit", below), "+-", "+", "-")
        with self.binding("Limit", name):
            body = self.product(items)
        if name not in body.free or any(other[0].isupper() or "_" in other for other in body.free - {name}):
            self.doubts.append(f"other symbols may vary with {name}")
        if name not in body.free:
            raise Unreadable(f"the limit does not show how its term varies with {name}")
        return make("Limit" + side * (not infinite(point)), body, point, name=name), ()

    def _derivative(self, node: Node, items: Items) -> tuple[Term, Items]:
        (mark, *operand), under = node.parts[0].items, node.parts[1].items
        order = mark.scripts[2]
        if order is not NOTHING and order.text not in ("2", "3", "4") or len(under) % 2:
            raise Unreadable("the order of a derivative is not understood")
        variables = [bracket(v) or v for v in under[1::2]]
        if order is not NOTHING and len(variables) == 1:
            if under[1].scripts[2] != order:
                raise Unreadable("the order of a derivative is not understood")
            variables = [bracket(under[1]) or without_power(under[1])] * int(order.text)
        if operand:
            body, rest = tuple(operand), items
        else:
            with self.binding("Derivative", *(name_of(without_power(v)) for v in variables)):
                rest = self.signed(items)[1]
            if rest and self.choices.pick(("a derivative", items), "of all", "of one factor") == "of all":
                rest = ()
            body = items[: len(items) - len(rest)]
        return self._differentiated(body, variables) or self.quantity(run_of([node, *(() if operand else body)])), rest

    def _differentiated(self, body: Items, variables: list[Node]) -> Term | None:
        names, written = [], names_in(run_of(body))
        for node in variables:
            found = symbol(node)
            if not found or found.power.text not in ("", "2") or letters(found.below) & self.usage.counters:
                return None
            estimate = found._replace(stem=f"{found.stem}_hat").name
            names.append(estimate if estimate in written and found.name not in written else found.name)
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

        def at(end: Node, side: str) -> Term:
            point = self.term(end.parts[1] if end[:2] == ("chain", "==") else end)
            parts = subterms(term, under_binders=True)
            may_lack_value = any(p.op == "log" or p.op == "pow" and p.args[1].free for p in parts) and point in (
                ZERO,
                lift(1),
            )
            if infinite(point) or may_lack_value and above is not NOTHING:
                return make("Limit" + side * (not infinite(point)), term, point, name=name)
            return substitute(term, {name: point})

        return at(below, "+") if above is NOTHING else at(above, "-") - at(below, "+")
