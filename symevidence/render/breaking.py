"""Fitting mathematics to the page: name what is long, then break what is still too wide."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

from ..syntax.notation import Definition
from ..syntax.substitution import replace
from ..syntax.terms import BINDERS, RELATIONS, Term, subterms, variable
from ..syntax.walk import AND, LOOSEST, OPEN_ENDED, OR, PRODUCT, SUM, chains, unquantified
from .spelling import cleaned
from .tex import CONNECTIVES, TexPrinter, joined, stood_apart
from .widths import width

LINE = 78.0  # the text width, in digits


def _occurrences(term: Term, bound: frozenset[str]) -> Iterator[Term]:
    """Sums that could be named, once for each place where they occur."""
    if term.op == "add" and term.free and term.free.isdisjoint(bound) and term.ops.isdisjoint(BINDERS):
        yield term
    for position, arg in enumerate(term.args):
        yield from _occurrences(arg, bound | {term.name} if term.op in BINDERS and not position else bound)


def _unbreakable(term: Term) -> Iterator[Term]:
    if term.is_statement or term.op in ("add", "neg", "mul"):
        yield from (part for arg in term.args for part in _unbreakable(arg))
    else:
        yield term


def abbreviations(terms: list[Term], taken: set[str], tex: TexPrinter) -> list[Definition]:
    """Names for the sums that make some formula too wide; the most space saved comes first."""
    found: list[Definition] = []
    names = (f"u{n}" for n in count(1) if f"u{n}" not in taken)
    while len(found) < 9:
        wide = [part for term in terms for part in _unbreakable(term) if width(tex(part)) > 0.8 * LINE]
        uses = Counter(part for term in wide for part in _occurrences(term, frozenset()) if width(tex(part)) > 7)
        if not uses:
            break
        best = max(uses, key=lambda part: (uses[part] * (width(tex(part)) - 5), part.digest))
        name = variable(next(names))
        found = [d._replace(shown=replace(d.shown, best, name)) for d in found] + [Definition(name, best, best)]
        terms = [replace(term, best, name) for term in terms]
    return found


def _packed(pieces: list[str], room: float, glue: str = "") -> list[str]:
    rows = [pieces[0]]
    for piece in pieces[1:]:
        together = joined([rows[-1], piece]) if glue else f"{rows[-1]} {piece}"
        if width(together) <= room - 4 * (len(rows) > 1):
            rows[-1] = together
        else:
            rows.append(f"{glue} {piece}".strip())
    return rows


def _enclosed(rows: list[str], opening: str, closing: str) -> list[str]:
    rows = [opening + rows[0], *rows[1:]]
    return [*rows[:-1], rows[-1] + closing]


def rows(term: Term, tex: TexPrinter, room: float = LINE, level: float = LOOSEST) -> list[str]:
    """The term on as few rows as fit. Rows after the first start with an operator, and are to be indented."""
    term, whole = cleaned(term), tex(term, level)
    op, args = term.op, term.args
    if width(whole) <= room or room < 30:
        return [whole]
    if whole != tex(term):
        return _enclosed(rows(term, tex, room - 3), r"\Bigl(", r"\Bigr)")

    def after(prefix: str, part: Term, level: float) -> list[str]:
        return _enclosed(rows(part, tex, room - 4 - width(prefix), level), prefix and f"{prefix} ", "")

    if op in RELATIONS or op == "and" and len(chains(term)) == 1 and len(args) > 1:
        links = [term] if op in RELATIONS else list(args)
        symbols = [piece.split()[0] for piece in tex.chain(links)[1:]]
        left, right = (
            rows(links[0].args[0], tex, room),
            [row for s, link in zip(symbols, links, strict=True) for row in after(s, link.args[1], SUM)],
        )
        return [*left[:-1], *_packed([left[-1], right[0]], room), *right[1:]]
    if op in CONNECTIVES:
        parts = [run[0] if len(run) == 1 else term.with_args(run) for run in chains(term)] if op == "and" else args
        return _packed(
            [
                row
                for i, part in enumerate(parts)
                for row in after(CONNECTIVES[op] * bool(i), part, AND if op in ("and", "or") else OR)
            ],
            room,
        )
    if op == "~" and args[1].args:
        subject, tilde, _ = tex.distributed(term)
        keywords = _packed([f"{tex(arg)}," for arg in args[1].args[:-1]] + [tex(args[1].args[-1])], room - 16)
        law = _enclosed(keywords, rf"{tilde} {tex.upright(args[1].name)}\Bigl(", r"\Bigr)")
        return [*_packed([subject, law[0]], room), *law[1:]]
    if op == "statistic" and term.name == "E" and args[0].op != "given":
        return _enclosed(rows(args[0], tex, room - 4), rf"{tex.upright('E')}\Bigl[", r"\Bigr]")
    if op == "forall":
        body = unquantified(term)[1]
        body = body.args[1] if body.op == "when" else body
        return [*rows(body, tex, room, OR), whole[len(tex(body, OR)) :].strip()]
    if op == "add":
        signed = zip(tex.summands(term), args, strict=True)
        return _packed(
            [
                row
                for piece, arg in signed
                for row in (
                    [piece]
                    if width(piece) <= room - 4 or piece[0] == "-"
                    else after(("+" if arg is not args[0] else ""), arg, OPEN_ENDED)
                )
            ],
            room,
        )
    if op == "div" and (apart := stood_apart(term)):
        return rows(apart, tex, room)
    if op == "mul":
        *leading, last = tex.factors(term)
        first, *rest = rows(args[-1], tex, room - 6) if args[-1].op == "Integral" else [last]
        return [*_packed([*leading, first], room, r"\times"), *rest]
    if op == "Integral" and (opening := whole.partition(tex(args[0], PRODUCT))) and opening[1]:
        return _enclosed(rows(args[0], tex, room - width(opening[0]), PRODUCT), opening[0], opening[2])
    if op in ("Max", "Min"):
        return _enclosed(
            _packed([f"{tex(arg)}," for arg in args[:-1]] + [tex(args[-1])], room - 6),
            rf"\{op.lower()}\Bigl(",
            r"\Bigr)",
        )
    if op == "div" and any(t.op == "mul" for t in subterms(term)[:2]):
        return _packed([*tex.factors(args[0]), tex(1 / args[1])], room, r"\times") if args[0].op == "mul" else [whole]
    return [whole]
