"""Sums and products: their ranges, how far they reach, and rows with dots."""

from abc import abstractmethod

from ..syntax.terms import INFINITY, ONE, Term, make, variable
from .arithmetic import OPERATORS, Arithmetic, Items
from .grammar import NOTHING, Node, run_of, scripted
from .operators import free_in, index_of, operator_of, summed
from .symbols import bracket, label, legal, letters, name_of, symbol
from .tokens import Unreadable

_NO_PATTERN = "the pattern of its dots was not found. Write it with \\sum"


class Series(Arithmetic):
    @abstractmethod
    def support(self, name: str, items: Items) -> tuple[Term, Term] | None:
        """The range of a variable that has a law."""

    def _squares(self, vector: Node) -> Term | None:
        """The inner product of data with itself."""
        size, index = self.usage.size(name_of(vector)), Node("letter", "i")
        if not size or not name_of(vector).islower() or self.usage.arities(name_of(vector)) != {1} or "i" in self.bound:
            return None
        with self.binding("Sum", "i"):
            element = make("call", self.term(index), name=f"{name_of(vector)}[]")
        return make("Sum", element**2, 1, self.term(size), name="i")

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
        return run_of([scripted(Node("big", "Sum"), Node("chain", "==", (index, low)), high), summed("+", [pattern])])

    def _series(self, operator: Node, items: Items) -> tuple[Term, Items]:
        kind, (_, below, above) = operator_of(operator), operator.scripts
        index = index_of(operator) if below is not NOTHING else self._only_index(items)
        if not index or below.kind == "list" or below.kind == "chain" and below.text not in ("==", "in", ">=", "<= <="):
            raise Unreadable(f"the range of a {kind.lower()} is not understood")
        end = self._end_of_series(kind, index, items)
        low, high = self._range(index, below, above, items[:end])
        with self.binding(kind, index):
            return make(kind, self.product(items[:end]), low, high, name=index), items[end:]

    def _only_index(self, items: Items) -> str:
        found = [name for name in sorted(self.usage.counters - self.bound.keys()) if free_in(name, items)]
        return found[0] if len(found) == 1 else ""

    def _end_of_series(self, kind: str, index: str, items: Items) -> int:
        end = next(
            (n for n, item in enumerate(items) if n and operator_of(item) and not free_in(index, items[n:])),
            len(items),
        )
        needed = max((n + 1 for n in range(end) if free_in(index, items[n : n + 1])), default=0)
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
        counted = label(below.parts[1]) if below.kind == "chain" else f"{index}range"  # a short label would be an index
        self.unknown.add(size_name := legal(f"size_of_{counted}"))
        return ONE, variable(size_name)
